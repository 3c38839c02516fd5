package dev.weir.bench.tables;

import dev.weir.bench.Jvm;
import dev.weir.bench.SparkContender;
import dev.weir.bench.Timing;
import dev.weir.bench.WeirContender;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The table operators and Delta, beside plain Spark with Delta. */
public final class TableBenchmarks {
  /** A table to work on. The wide one is only profiled. */
  private record Size(String name, long rows, int numbers) {
    String folder() {
      return Jvm.workFolder().resolve("tables-" + rows + "-" + numbers).toString();
    }

    List<TableWork> work(String pattern, String engine) {
      return TableWork.all(folder() + "-delta-" + engine).stream()
          .filter(work -> numbers < 100 || work.name().matches("DataSummary|DescriptiveMetrics"))
          .filter(work -> Pattern.compile(pattern).matcher(title(work)).find())
          .toList();
    }

    String title(TableWork work) {
      return "tables: " + work.name() + ", " + name;
    }
  }

  private static final List<Size> SIZES =
      List.of(
          new Size("1,000 rows", 1000, 8),
          new Size("500,000 rows", 500_000, 8),
          new Size("100 columns", 10_000, 100));
  private static final List<String> FOR_SPARK =
      List.of(
          "-Xmx8g",
          "-Dspark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
          "-Dspark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
          "-Dspark.databricks.delta.snapshotPartitions=1",
          "-Dspark.sql.cteRecursionRowLimit=-1");

  private TableBenchmarks() {}

  public static void run(String pattern) throws Exception {
    if (SIZES.stream().allMatch(size -> size.work(pattern, "").isEmpty())) {
      return;
    }
    List<Timing> spark = Timing.ofJvm(FOR_SPARK, TableBenchmarks.class, "spark", pattern);
    List<Timing> weir = Timing.ofJvm(List.of("-Xmx8g"), TableBenchmarks.class, "weir", pattern);
    IO.println("| Work | Weir, ms | Spark, ms | Ratio |\n|---|---|---|---|");
    for (int index = 0; index < weir.size(); index++) {
      Timing ours = weir.get(index);
      Timing theirs = spark.get(index);
      ours.requireAnswerOf(theirs);
      System.out.printf(
          Locale.ROOT,
          "| %s | %d | %d | %.1f |%n",
          ours.workload(),
          ours.millis(),
          theirs.millis(),
          (double) theirs.millis() / ours.millis());
    }
  }

  public static void main(String[] arguments) throws Exception {
    if (arguments[0].equals("spark")) {
      onSpark(arguments[1]);
    } else {
      onWeir(arguments[1]);
    }
  }

  private static void onSpark(String pattern) throws Exception {
    try (SparkSession spark = SparkContender.start()) {
      for (Size size : SIZES) {
        spark
            .sql(TableWork.table(size.rows, size.numbers))
            .write()
            .mode("ignore")
            .parquet(size.folder());
        Dataset<Row> table = spark.read().parquet(size.folder());
        for (TableWork work : size.work(pattern, "spark")) {
          measure(size.title(work), () -> work.spark().applyAsDouble(table));
        }
      }
    }
  }

  private static void onWeir(String pattern) throws Exception {
    try (WeirContender weir = new WeirContender()) {
      for (Size size : SIZES) {
        weir.run("load parquet.`%s` as t; select 1;".formatted(size.folder()));
        for (TableWork work : size.work(pattern, "weir")) {
          measure(size.title(work), () -> weir.answer(work.script()));
        }
      }
    }
  }

  private static void measure(String title, Callable<Double> work) throws Exception {
    Timing.median(1, 3, () -> Timing.of(title, work)).print();
  }
}
