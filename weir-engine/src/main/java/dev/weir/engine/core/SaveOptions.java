package dev.weir.engine.core;

import dev.weir.lang.options.Option;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The options that all sinks of files share. */
public final class SaveOptions {
  public static final Option<Integer> FILE_COUNT =
      Option.count("fileNum", "How many files to write, in each partition at most.", 1);
  public static final Option<Boolean> DYNAMIC_OVERWRITE =
      Option.choice(
          "partitionOverwriteMode",
          "With dynamic, an overwrite replaces only the partitions that it writes.",
          Map.of("static", false, "dynamic", true));
  public static final String OVERWRITE_SETTING = "spark.sql.sources.partitionOverwriteMode";

  private SaveOptions() {}

  /** Tells whether an overwrite replaces only the partitions that it writes. */
  public static boolean isDynamic(Workspace workspace, Options given) {
    return given
        .find(DYNAMIC_OVERWRITE)
        .orElseGet(
            () -> workspace.spark().conf().get(OVERWRITE_SETTING).equalsIgnoreCase("dynamic"));
  }

  /** Returns a writer of as many files as the options say, in these partitions. */
  public static DataFrameWriter<Row> writer(
      Dataset<Row> rows, Options given, List<Rendered> partitionBy) {
    DataFrameWriter<Row> writer =
        given.find(FILE_COUNT).map(rows::repartition).orElse(rows).write();
    return partitionBy.isEmpty()
        ? writer
        : writer.partitionBy(partitionBy.stream().map(Rendered::text).toArray(String[]::new));
  }
}
