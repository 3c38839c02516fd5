package dev.weir.engine.sources;

import dev.weir.engine.catalyst.stream.Dimension;
import dev.weir.engine.core.FileFormat;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.StoredPaths;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** Reads the files of one {@code load}, as its format and options say. */
final class FileInput {
  private static final int MOST_LISTINGS = 10;

  private final FileSource format;
  private final Workspace workspace;
  private final Invocation invocation;
  private final Options given;
  private final List<String> paths;
  private final Configuration hadoop;
  private final String sparkFormat;
  private final Map<String, String> settings;

  FileInput(FileSource format, Workspace workspace, Invocation invocation, List<String> paths) {
    this.format = format;
    this.workspace = workspace;
    this.invocation = invocation;
    this.given = invocation.options();
    this.paths = paths;
    this.hadoop = FileFormat.hadoop(workspace, invocation);
    this.sparkFormat =
        given.find(FormatOptions.SPARK_FORMAT).map(Rendered::text).orElse(format.sparkFormat());
    this.settings = FormatOptions.forReading(invocation);
    format.defaults().forEach(settings::putIfAbsent);
  }

  /** Completes the saves to these paths that were cut off. */
  FileInput settled() throws IOException {
    for (String path : paths) {
      StoredPaths.settle(path, hadoop);
      if (sparkFormat.equals("parquet") && StoredPaths.isInDeltaTable(path, hadoop)) {
        throw new ScriptException(
            place(),
            "this is a Delta table, whose files also hold rows that have been replaced",
            "load it as delta");
      }
    }
    return this;
  }

  Dataset<Row> read() {
    boolean streams =
        given.find(FormatOptions.STREAM).orElseGet(() -> format.streamsByDefault(invocation));
    return streams ? format.finish(readStream()) : readTable();
  }

  private Dataset<Row> readTable() {
    if (given.find(FormatOptions.STREAM).isEmpty()
        && given.find(FormatOptions.FILES_PER_BATCH).isPresent()) {
      throw new ScriptException(place(), "maxFilesPerTrigger is for a stream; add stream=\"true\"");
    }
    Dataset<Row> table = betweenSaves(this::readBatch);
    Dataset<Row> finished = format.finish(table);
    return given
        .find(FormatOptions.REFRESH)
        .map(interval ->
            Dimension.refreshed(finished, interval, () -> format.finish(readAgain(table.schema()))))
        .orElse(finished);
  }

  private Dataset<Row> readStream() {
    if (given.find(FormatOptions.REFRESH).isPresent()) {
      throw new ScriptException(
          place(), "refreshInterval is for a table that a stream is joined to, not for the stream");
    }
    if (paths.size() > 1) {
      throw new ScriptException(
          place(), "a stream reads one folder; load each, and join them with 'union all'");
    }
    if (StoredPaths.isFile(paths.get(0), hadoop)) {
      throw new ScriptException(
          place(),
          "a stream reads the files that arrive in a folder, and this is one file; name its folder, or load it as a table and replay that");
    }
    // By default Spark passes over a file that arrives with a date a week behind the newest.
    return workspace
        .spark()
        .readStream()
        .format(sparkFormat)
        .option("maxFileAge", "36500d")
        .options(settings)
        .schema(statedColumns().orElseGet(() -> readBatch().schema()))
        .load(patterns()[0]);
  }

  private Dataset<Row> readAgain(StructType schema) {
    try {
      settled();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    List<String> now = List.of(readBatch().columns());
    List<String> gone =
        Stream.of(schema.fieldNames()).filter(column -> !now.contains(column)).toList();
    if (!now.isEmpty() && !gone.isEmpty()) {
      throw new ScriptException(
          place(),
          "this table no longer has the columns " + gone,
          "if they may be absent, state them in the option schema");
    }
    return betweenSaves(() -> reader().schema(schema).load(patterns()));
  }

  /** A save that moves its files in while they are listed would leave a mix of old and new. */
  private Dataset<Row> betweenSaves(Supplier<Dataset<Row>> load) {
    try {
      for (int attempt = 0; attempt < MOST_LISTINGS; attempt++) {
        List<Long> before = StoredPaths.lastSaves(paths, hadoop);
        try {
          Dataset<Row> table = load.get();
          if (!wasSavedSince(before)) {
            return table;
          }
        } catch (Exception failure) { // Spark throws checked exceptions without declaring them.
          if (!wasSavedSince(before)) {
            throw failure;
          }
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    throw new ScriptException(
        place(),
        "this path was saved to again each time that it was being loaded",
        "the option schema makes the load quicker");
  }

  private boolean wasSavedSince(List<Long> lastSaves) throws IOException {
    settled();
    return !StoredPaths.lastSaves(paths, hadoop).equals(lastSaves);
  }

  private Dataset<Row> readBatch() {
    DataFrameReader reader = reader();
    statedColumns().ifPresent(reader::schema);
    Dataset<Row> table = reader.load(patterns());
    List<String> files = List.of(table.inputFiles());
    if (files.stream().map(file -> PartitionFolders.of(file).keySet()).distinct().count() > 1
        && !settings.containsKey("recursiveFileLookup")) {
      throw new ScriptException(
          place(),
          "some of these files lie in partition folders and some do not, so Spark would leave some out",
          "load each kind by a path of its own");
    }
    StructType exact =
        given.find(FormatOptions.SCHEMA).isPresent()
            ? table.schema()
            : PartitionFolders.withoutLoss(table.schema(), files);
    return exact.equals(table.schema()) ? table : reader.schema(exact).load(patterns());
  }

  private Optional<StructType> statedColumns() {
    return given.find(FormatOptions.SCHEMA).or(format::fixedColumns);
  }

  private DataFrameReader reader() {
    return workspace.spark().read().format(sparkFormat).options(settings);
  }

  private String[] patterns() {
    return paths.stream().map(path -> StoredPaths.asPattern(path, hadoop)).toArray(String[]::new);
  }

  private Position place() {
    return invocation.path().position();
  }
}
