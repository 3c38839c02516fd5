package dev.weir.engine.catalyst.jdbc;

import dev.weir.engine.runtime.jdbc.Comparand;
import dev.weir.engine.runtime.jdbc.LookupCache;
import dev.weir.engine.runtime.jdbc.Scan;
import dev.weir.engine.runtime.jdbc.Sql;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.PrunedFilteredScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * A table or a query in a database. Spark's own reader trusts the database's collation, writes
 * values into its SQL, rounds wide numbers and reads times in the JVM's zone.
 */
public final class DatabaseTable extends BaseRelation implements PrunedFilteredScan {
  /**
   * How a table is read.
   *
   * @param columns by the names that scripts use, in order
   * @param partitions a condition for each task
   * @param lookups what a stream that is joined to it keeps; empty if it reads the whole table
   */
  public record Reading(
      Scan scan,
      Map<String, Comparand> columns,
      List<Sql> partitions,
      boolean pushesFilters,
      Optional<LookupCache> lookups) {}

  private final SparkSession spark;
  private final Reading reading;
  private final Optional<Broadcast<LookupCache>> cache;

  public DatabaseTable(SparkSession spark, Reading reading) {
    this(spark, reading, Optional.empty());
  }

  private DatabaseTable(
      SparkSession spark, Reading reading, Optional<Broadcast<LookupCache>> cache) {
    this.spark = spark;
    this.reading = reading;
    this.cache = cache;
  }

  /** Returns the table as one join of one stream looks it up, with a cache of its own. */
  DatabaseTable lookedUp() {
    return new DatabaseTable(
        spark, reading, reading.lookups.map(kept -> context().broadcast(kept.emptyCopy())));
  }

  Optional<Broadcast<LookupCache>> cache() {
    return cache;
  }

  Reading reading() {
    return reading;
  }

  Comparand column(String name) {
    return Objects.requireNonNull(reading.columns.get(name));
  }

  Scan scanOf(List<String> columns) {
    return reading.scan.only(columns.stream().map(name -> column(name).field()).toList());
  }

  @Override
  public SQLContext sqlContext() {
    return spark.sqlContext();
  }

  @Override
  public StructType schema() {
    return DataTypes.createStructType(
        reading.columns.keySet().stream()
            .map(name -> DataTypes.createStructField(name, column(name).field().type(), true))
            .toList());
  }

  /** The rows are internal ones already, though the signature cannot say so. */
  @Override
  public boolean needConversion() {
    return false;
  }

  @Override
  @SuppressWarnings("unchecked")
  public RDD<Row> buildScan(String[] columns, Filter[] filters) {
    List<Sql> pushed =
        Stream.of(filters)
            .filter(filter -> reading.pushesFilters)
            .flatMap(filter -> new Pushdown(this).implied(filter).stream())
            .toList();
    List<Sql> conditions =
        reading.partitions.stream()
            .map(part -> Sql.all(Stream.concat(Stream.of(part), pushed.stream()).toList()))
            .toList();
    RDD<?> rows =
        scanOf(List.of(columns)).of(context().parallelize(conditions, conditions.size())).rdd();
    return (RDD<Row>) rows;
  }

  private JavaSparkContext context() {
    return JavaSparkContext.fromSparkContext(spark.sparkContext());
  }

  @Override
  public String toString() {
    return "%s in %s"
        .formatted(StringUtils.normalizeSpace(reading.scan.from()), reading.scan.database());
  }
}
