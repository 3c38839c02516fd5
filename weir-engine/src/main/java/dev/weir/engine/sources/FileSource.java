package dev.weir.engine.sources;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import java.util.Optional;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Loads a file, a folder or a glob. */
public abstract class FileSource implements DataSource {
  private final String name;
  private final String description;
  private final String sparkFormat;
  private final OptionSet options;

  /** {@code load csv}. */
  public static final class Csv extends FileSource {
    public Csv() {
      super(
          "csv",
          "CSV files, by RFC 4180.",
          "dev.weir.engine.runtime.text.TextFiles$Csv",
          FormatOptions.CSV_IN);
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
    this.options = options;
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
              return Optional.of(read(workspace, path, invocation.options()));
            })
        .rehearsedBy(
            workspace ->
                workspace
                    .findRehearsedSave(path)
                    .or(() -> Optional.of(read(workspace, path, invocation.options()))))
        .needing(Access.Kind.READ_PATH, path);
  }

  private Dataset<Row> read(Workspace workspace, String path, Options given) {
    DataFrameReader reader =
        workspace.spark().read().format(sparkFormat).options(FormatOptions.forReading(given));
    given.find(FormatOptions.SCHEMA).ifPresent(reader::schema);
    return reader.load(path);
  }
}
