package dev.weir.bench.tpch;

import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import dev.weir.bench.Jvm;
import dev.weir.bench.SparkContender;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** TPC-H's tables as Parquet, made once by Trino's port of the standard generator. */
final class Tables {
  private static final int FILES = 8;
  private static final int CENTS = 2;

  private Tables() {}

  /** Returns each table's folder, by its name. */
  static Map<String, Path> folders(String scale) {
    Map<String, Path> folders = new LinkedHashMap<>();
    TpchTable.getTables()
        .forEach(table ->
            folders.put(
                table.getTableName(),
                Jvm.workFolder().resolve("tpch-" + scale).resolve(table.getTableName())));
    return folders;
  }

  public static void main(String[] arguments) throws IOException {
    Map<String, Path> missing =
        Maps.filterValues(
            folders(arguments[0]), folder -> !Files.exists(folder.resolve("_SUCCESS")));
    if (!missing.isEmpty()) {
      try (SparkSession spark = SparkContender.start()) {
        missing.forEach(
            (name, folder) -> write(spark, name, Double.parseDouble(arguments[0]), folder));
      }
    }
  }

  private static void write(SparkSession spark, String name, double scale, Path folder) {
    StructType schema = new StructType();
    for (TpchColumn<?> column : TpchTable.getTable(name).getColumns()) {
      schema = schema.add(column.getColumnName(), typeOf(column));
    }
    int files = name.equals("nation") || name.equals("region") ? 1 : FILES;
    spark
        .createDataFrame(
            JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(IntStream.rangeClosed(1, files).boxed().toList(), files)
                .flatMap(part -> rows(TpchTable.getTable(name), scale, part, files)),
            schema)
        .write()
        .mode("overwrite")
        .parquet(folder.toString());
  }

  private static DataType typeOf(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> DataTypes.LongType;
      case INTEGER -> DataTypes.IntegerType;
      case DATE -> DataTypes.DateType;
      case DOUBLE -> DataTypes.createDecimalType(15, CENTS);
      case VARCHAR -> DataTypes.StringType;
    };
  }

  private static <E extends TpchEntity> Iterator<Row> rows(
      TpchTable<E> table, double scale, int part, int parts) {
    return Iterators.transform(
        table.createGenerator(scale, part, parts).iterator(),
        entity ->
            RowFactory.create(
                table.getColumns().stream().map(column -> valueOf(column, entity)).toArray()));
  }

  private static <E extends TpchEntity> Object valueOf(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), CENTS);
      case VARCHAR -> column.getString(entity);
    };
  }
}
