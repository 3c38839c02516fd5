package dev.weir.bench.tpch;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.weir.bench.Comparison;
import dev.weir.bench.Jvm;
import dev.weir.bench.SparkContender;
import dev.weir.bench.Timing;
import dev.weir.bench.WeirContender;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Option;

/** TPC-H on Weir, Spark and DuckDB. */
public final class TpchBenchmarks {
  /** DuckDB divides decimals as doubles, and Spark rounds them to six places. */
  private static final double DUCKS_TOLERANCE = 1e-6;

  @Option(
      names = "--tpch-scale",
      paramLabel = "FACTOR",
      description = "TPC-H's scale factor; 1 by default.")
  private String scale = "1";

  public List<Comparison> run(String pattern) throws IOException, InterruptedException {
    if (Queries.matching(pattern).isEmpty()) {
      return List.of();
    }
    Jvm.run(List.of("-Xmx4g"), Tables.class, scale);
    List<Timing> weir = timings(OnWeir.class, pattern);
    List<Timing> spark = timings(OnSpark.class, pattern);
    List<Timing> duck = timings(OnDuck.class, pattern);
    List<Comparison> rows = new ArrayList<>();
    for (int index = 0; index < weir.size(); index++) {
      weir.get(index).requireAnswerOf(spark.get(index), 0);
      weir.get(index).requireAnswerOf(duck.get(index), DUCKS_TOLERANCE);
      rows.add(
          new Comparison(
              weir.get(index).workload(),
              weir.get(index).millis(),
              spark.get(index).millis(),
              OptionalLong.of(duck.get(index).millis())));
    }
    Comparison total =
        new Comparison(
            "tpch: %d queries".formatted(rows.size()),
            total(weir),
            total(spark),
            OptionalLong.of(total(duck)));
    rows.add(total);
    Comparison.print(rows);
    return weir.size() == Queries.COUNT && scale.equals("1") ? List.of(total) : List.of();
  }

  private static long total(List<Timing> timings) {
    return timings.stream().mapToLong(Timing::millis).sum();
  }

  private List<Timing> timings(Class<?> contender, String pattern)
      throws IOException, InterruptedException {
    return Timing.ofJvm(List.of("-Xmx8g"), contender, pattern, scale);
  }

  static final class OnWeir {
    public static void main(String[] arguments) throws Exception {
      try (WeirContender weir = new WeirContender()) {
        Tables.folders(arguments[1])
            .forEach((name, folder) ->
                weir.run("load parquet.`%s` as %s; select 1;".formatted(folder, name)));
        Queries.measure(
            arguments[0],
            query ->
                CsvReader.builder().ofCsvRecord(weir.run(query)).stream()
                    .skip(1)
                    .map(row -> row.getFields())
                    .toList());
      }
    }
  }

  static final class OnSpark {
    public static void main(String[] arguments) throws Exception {
      try (SparkSession spark = SparkContender.start()) {
        Tables.folders(arguments[1])
            .forEach((name, folder) ->
                spark.read().parquet(folder.toString()).createOrReplaceTempView(name));
        Queries.measure(
            arguments[0],
            query ->
                spark.sql(query).collectAsList().stream()
                    .map(row ->
                        IntStream.range(0, row.size())
                            .mapToObj(column -> String.valueOf(row.get(column)))
                            .toList())
                    .toList());
      }
    }
  }

  static final class OnDuck {
    public static void main(String[] arguments) throws Exception {
      try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
          Statement sql = duck.createStatement()) {
        for (Map.Entry<String, Path> table : Tables.folders(arguments[1]).entrySet()) {
          sql.execute(
              "create view %s as select * from read_parquet('%s/*.parquet')"
                  .formatted(table.getKey(), table.getValue()));
        }
        Queries.measure(arguments[0], query -> rows(sql.executeQuery(query)));
      }
    }

    private static List<List<String>> rows(ResultSet result) throws SQLException {
      try (result) {
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
          List<String> cells = new ArrayList<>();
          rows.add(cells);
          for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            cells.add(result.getString(column));
          }
        }
        return rows;
      }
    }
  }
}
