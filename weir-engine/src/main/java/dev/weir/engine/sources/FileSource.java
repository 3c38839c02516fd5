package dev.weir.engine.sources;

import dev.weir.engine.access.Access;
import dev.weir.engine.catalyst.stream.Dimension;
import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** Loads a file, a folder or a glob. */
public abstract class FileSource implements DataSource {
  static final String CSV_READER = "dev.weir.engine.runtime.text.TextFiles$Csv";

  private final String name;
  private final String description;
  private final String sparkFormat;
  private final OptionSet options;

  /** {@code load csv}. */
  public static final class Csv extends FileSource {
    public Csv() {
      super("csv", "CSV files, by RFC 4180.", CSV_READER, FormatOptions.CSV_IN);
    }
  }

  /** {@code load json}. */
  public static final class Json extends FileSource {
    public Json() {
      super(
          "json",
          "JSON files: objects one after another, or in an array.",
          "dev.weir.engine.runtime.text.TextFiles$Json",
          FormatOptions.JSON_IN);
    }
  }

  /** {@code load parquet}. */
  public static final class Parquet extends FileSource {
    public Parquet() {
      super("parquet", "Parquet files.", "parquet", FormatOptions.PARQUET_IN);
    }
  }

  FileSource(String name, String description, String sparkFormat, OptionSet options) {
    this.name = name;
    this.description = description;
    this.sparkFormat = sparkFormat;
    this.options =
        options.and(FormatOptions.STREAM, FormatOptions.FILES_PER_BATCH, FormatOptions.REFRESH);
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String description() {
    return description;
  }

  @Override
  public final OptionSet options() {
    return options;
  }

  @Override
  public final Step load(Invocation invocation) {
    String path = invocation.locations().resolve(invocation.path());
    return Step.of(
            workspace -> {
              invocation.locations().settle(path, workspace.sql().hadoop());
              return Optional.of(read(workspace, path, invocation));
            })
        .rehearsedBy(
            workspace -> {
              workspace.refuseUntrained(path);
              return workspace
                  .findRehearsedSave(path)
                  .or(() -> Optional.of(read(workspace, path, invocation)));
            })
        .needing(Access.Kind.READ_PATH, path);
  }

  boolean streamsByDefault(Invocation invocation) {
    return false;
  }

  private Dataset<Row> read(Workspace workspace, String path, Invocation invocation) {
    Options given = invocation.options();
    if (!given.find(FormatOptions.STREAM).orElseGet(() -> streamsByDefault(invocation))) {
      if (given.find(FormatOptions.STREAM).isEmpty()
          && given.find(FormatOptions.FILES_PER_BATCH).isPresent()) {
        throw new ScriptException(
            invocation.path().position(),
            "maxFilesPerTrigger is for a stream; add stream=\"true\"");
      }
      Dataset<Row> table = readBatch(workspace, path, invocation);
      return given
          .find(FormatOptions.REFRESH)
          .map(
              interval ->
                  Dimension.refreshed(
                      table,
                      interval,
                      () -> readAgain(workspace, path, invocation, table.schema())))
          .orElse(table);
    }
    if (given.find(FormatOptions.REFRESH).isPresent()) {
      throw new ScriptException(
          invocation.path().position(),
          "refreshInterval is for a table that a stream is joined to, not for the stream");
    }
    if (invocation.locations().isFile(path, workspace.sql().hadoop())) {
      throw new ScriptException(
          invocation.path().position(),
          "a stream reads the files that arrive in a folder, and this is one file; name its folder, or load it as a table and replay that");
    }
    StructType schema =
        given
            .find(FormatOptions.SCHEMA)
            .orElseGet(() -> readBatch(workspace, path, invocation).schema());
    // By default Spark passes over a file that arrives with a date a week behind the newest.
    return workspace
        .spark()
        .readStream()
        .format(sparkFormat)
        .option("maxFileAge", "36500d")
        .options(FormatOptions.forReading(given))
        .schema(schema)
        .load(path);
  }

  private Dataset<Row> readAgain(
      Workspace workspace, String path, Invocation invocation, StructType schema) {
    try {
      invocation.locations().settle(path, workspace.sql().hadoop());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    List<String> now = List.of(readBatch(workspace, path, invocation).columns());
    List<String> gone =
        Stream.of(schema.fieldNames()).filter(column -> !now.contains(column)).toList();
    if (!now.isEmpty() && !gone.isEmpty()) {
      throw new ScriptException(
          invocation.path().position(),
          "this table no longer has the columns " + gone,
          "if they may be absent, state them in the option schema");
    }
    return workspace
        .spark()
        .read()
        .format(sparkFormat)
        .options(FormatOptions.forReading(invocation.options()))
        .schema(schema)
        .load(path);
  }

  private Dataset<Row> readBatch(Workspace workspace, String path, Invocation invocation) {
    // Spark would take one Parquet file's columns for all, and misread files that differ.
    DataFrameReader reader =
        workspace
            .spark()
            .read()
            .format(sparkFormat)
            .option("mergeSchema", true)
            .options(FormatOptions.forReading(invocation.options()));
    Optional<StructType> given = invocation.options().find(FormatOptions.SCHEMA);
    given.ifPresent(reader::schema);
    Dataset<Row> table = reader.load(path);
    List<String> files = List.of(table.inputFiles());
    if (files.stream().map(file -> PartitionFolders.of(file).keySet()).distinct().count() > 1
        && !invocation.options().asText().containsKey("recursiveFileLookup")) {
      throw new ScriptException(
          invocation.path().position(),
          "some of these files lie in partition folders and some do not, so Spark would leave some out",
          "load each kind by a path of its own");
    }
    StructType exact =
        given.isPresent() ? table.schema() : PartitionFolders.withoutLoss(table.schema(), files);
    return exact.equals(table.schema()) ? table : reader.schema(exact).load(path);
  }
}
