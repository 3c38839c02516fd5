package dev.weir.bench.files;

import dev.weir.bench.SparkContender;
import dev.weir.bench.Timing;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** Plain Spark, with Weir's partition sizes and its own lenient, and faster, defaults. */
record SparkFiles(SparkSession spark) implements FileEngine {
  public static void main(String[] arguments) throws Exception {
    try (SparkSession spark = SparkContender.start()) {
      SparkFiles files = new SparkFiles(spark);
      for (FileWork work : FileWork.matching(arguments[0])) {
        if (work.sparkHasIt()) {
          files.measure(work);
        } else {
          Dataset<Row> rows = spark.read().parquet(work.source().toString());
          Timing.of(
                  work.name(), () -> files.answer(work, rows.withColumn("value", rows.col("note"))))
              .print();
        }
      }
    }
  }

  @Override
  public double read(FileWork work, Path files) {
    DataFrameReader reader = spark.read().format(work.format()).options(work.options());
    Optional.ofNullable(work.options().get("schema")).ifPresent(reader::schema);
    return answer(work, reader.load(files.toString()));
  }

  private double answer(FileWork work, Dataset<Row> table) {
    table.createOrReplaceTempView("t");
    return ((Number) spark.sql(work.sparkQuery()).collectAsList().get(0).get(0)).doubleValue();
  }

  @Override
  public void write(FileWork work, Path files) {
    spark
        .read()
        .parquet(work.source().toString())
        .write()
        .mode(SaveMode.Overwrite)
        .format(work.format())
        .options(work.optionsToWrite())
        .save(files.toString());
  }
}
