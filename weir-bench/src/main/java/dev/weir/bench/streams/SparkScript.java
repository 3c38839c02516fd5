package dev.weir.bench.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.google.common.io.Resources;
import dev.weir.bench.events.Input;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.net.URL;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Turns Weir's script for a job into calls of plain Spark, so that both run the same queries. */
record SparkScript(SparkSession spark, Job job) {
  Dataset<Row> answer() throws IOException {
    for (Statement statement :
        Script.parse(new Source(job.name(), job.text("byzer"))).statements()) {
      switch (statement) {
        case Statement.Load load ->
            load(load.source().path().text(), optionsOf(load.source()))
                .createOrReplaceTempView(load.table().text());
        case Statement.Sql query -> {
          String table = query.table().orElseThrow().text();
          spark.sql(bestForm(table, query.sql().text())).createOrReplaceTempView(table);
        }
        case Statement.Register watermark ->
            withWatermark(watermark.source()).createOrReplaceTempView(watermark.name().text());
        default ->
            throw new IllegalArgumentException("plain Spark has no form of: " + statement.span());
      }
    }
    return spark.table("answer");
  }

  private Dataset<Row> load(String path, Map<String, String> options) {
    if (options.containsKey("stream")) {
      return spark.readStream().options(options).schema(options.get("schema")).json(path);
    }
    return spark.read().schema(options.get("schema")).json(path);
  }

  /** Spark cannot be told that the input is over, so a last event closes its windows. */
  private Dataset<Row> withWatermark(Statement.Target table) {
    Dataset<Row> closing =
        spark
            .readStream()
            .schema("event_time timestamp")
            .option("maxFilesPerTrigger", job.filesPerBatch())
            .json(job.input().folder().resolve(Input.CLOSING).toString());
    return spark
        .table(table.path().text())
        .unionByName(closing, true)
        .withWatermark("event_time", optionsOf(table).get("delayThreshold"));
  }

  /** A resource may give a table a query that suits Spark better. */
  private String bestForm(String table, String sql) throws IOException {
    URL own =
        SparkScript.class.getResource("/streams/%s.%s.spark.sql".formatted(job.script(), table));
    return own == null ? withoutDistinct(sql) : Resources.toString(own, UTF_8);
  }

  /** Spark refuses a distinct count on a stream; this is its exact equivalent. */
  private static String withoutDistinct(String sql) {
    return sql.replaceAll(
        "count\\(distinct (\\w+)\\)( filter \\([^)]*\\))", "size(collect_set($1)$2)");
  }

  private static Map<String, String> optionsOf(Statement.Target target) {
    return target.options().stream()
        .collect(toMap(option -> option.key().text(), option -> option.value().text()));
  }
}
