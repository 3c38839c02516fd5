package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Datasets;
import dev.weir.engine.runtime.Scala;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.apache.spark.sql.execution.streaming.Source;
import org.apache.spark.sql.execution.streaming.runtime.LongOffset;
import org.apache.spark.sql.execution.streaming.runtime.StreamingExecutionRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A source whose rows lie on the driver, and whose offset is a count. */
abstract class CountingSource implements Source, SupportsTriggerAvailableNow {
  private final SparkSession spark;
  private final StructType schema;

  CountingSource(SparkSession spark, StructType schema) {
    this.spark = spark;
    this.schema = schema;
  }

  /** Returns the count at which the next batch ends; the same one, if there is none. */
  abstract long next(long count);

  /** Returns the count at which all input so far ends. */
  abstract long available();

  abstract List<InternalRow> rows(long from, long to);

  final LogicalPlan relation() {
    return new StreamingExecutionRelation(
        this, Datasets.columnsOf(schema), scala.Option.empty(), spark);
  }

  private static long count(@Nullable Offset offset) {
    return offset == null ? 0 : Long.parseLong(offset.json());
  }

  @Override
  public final StructType schema() {
    return schema;
  }

  @Override
  public final @Nullable Offset latestOffset(@Nullable Offset start, ReadLimit limit) {
    long next = next(count(start));
    return next > count(start) ? new LongOffset(next) : start;
  }

  @Override
  public final Offset reportLatestOffset() {
    return new LongOffset(available());
  }

  @Override
  public final Dataset<Row> getBatch(
      scala.Option<org.apache.spark.sql.execution.streaming.Offset> start,
      org.apache.spark.sql.execution.streaming.Offset end) {
    List<InternalRow> batch = rows(count(Scala.optional(start).orElse(null)), count(end));
    return Datasets.of(
        spark,
        new LocalRelation(Datasets.columnsOf(schema), seq(batch), true, scala.Option.empty()));
  }

  @Override
  public final scala.Option<org.apache.spark.sql.execution.streaming.Offset> getOffset() {
    throw new IllegalStateException("Spark asks a source with admission control for latestOffset");
  }

  @Override
  public final Offset initialOffset() {
    return new LongOffset(0);
  }

  @Override
  public final Offset deserializeOffset(String json) {
    return new LongOffset(Long.parseLong(json));
  }

  @Override
  public final void commit(Offset end) {}

  @Override
  public final void prepareForTriggerAvailableNow() {}

  @Override
  public final void stop() {}
}
