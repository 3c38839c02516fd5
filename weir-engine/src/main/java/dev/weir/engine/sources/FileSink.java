package dev.weir.engine.sources;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.DataSink;
import dev.weir.engine.core.ExactOptions;
import dev.weir.engine.core.FileFormat;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.streams.StreamOptions;
import dev.weir.lang.options.OptionSet;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Saves a table as a folder of files, all or nothing. */
public abstract class FileSink implements DataSink, FileFormat {
  private final String name;
  private final OptionSet options;

  /** {@code save ... as csv}. */
  public static final class Csv extends FileSink {
    public Csv() {
      super("csv", FormatOptions.CSV_OUT);
    }

    @Override
    String sparkFormat() {
      return FileSource.CSV_FILES;
    }

    @Override
    Map<String, String> defaults(Map<String, String> given) {
      Map<String, String> defaults = new HashMap<>(ExactOptions.TIMES);
      defaults.put("escape", given.getOrDefault("quote", "\""));
      defaults.put("ignoreLeadingWhiteSpace", "false");
      defaults.put("ignoreTrailingWhiteSpace", "false");
      return defaults;
    }
  }

  /** {@code save ... as json}. */
  public static final class Json extends FileSink {
    public Json() {
      super("json", FormatOptions.JSON_OUT);
    }

    @Override
    Map<String, String> defaults(Map<String, String> given) {
      return ExactOptions.JSON;
    }
  }

  /** {@code save ... as parquet}. */
  public static final class Parquet extends FileSink {
    public Parquet() {
      super("parquet", FormatOptions.PARQUET_OUT);
    }

    @Override
    public List<String> aliases() {
      return List.of("streamParquet");
    }
  }

  /** {@code save ... as orc}. */
  public static final class Orc extends FileSink {
    public Orc() {
      super("orc", FormatOptions.ORC_OUT);
    }
  }

  /** {@code save ... as avro}. */
  public static final class Avro extends FileSink {
    public Avro() {
      super("avro", FormatOptions.AVRO_OUT);
    }
  }

  /** {@code save ... as xml}. */
  public static final class Xml extends FileSink {
    public Xml() {
      super("xml", FormatOptions.XML_OUT);
    }

    @Override
    Map<String, String> defaults(Map<String, String> given) {
      Map<String, String> defaults = new HashMap<>(ExactOptions.TIMES);
      defaults.put("rowTag", "ROW");
      // Spark would declare UTF-8, whatever it writes.
      String encoding = given.getOrDefault("encoding", given.getOrDefault("charset", "UTF-8"));
      defaults.put(
          "declaration",
          "version=\"1.0\" encoding=\"%s\" standalone=\"yes\""
              .formatted(Charset.forName(encoding).name()));
      return defaults;
    }
  }

  /** {@code save ... as libsvm}. */
  public static final class LibSvm extends FileSink {
    public LibSvm() {
      super("libsvm", FormatOptions.LIBSVM_OUT);
    }
  }

  FileSink(String name, OptionSet options) {
    this.name = name;
    this.options = options;
  }

  /** Returns the options with which Spark's writer loses nothing. */
  Map<String, String> defaults(Map<String, String> given) {
    return Map.of();
  }

  String sparkFormat() {
    return name;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String description() {
    return "A folder of " + name + " files.";
  }

  @Override
  public final OptionSet options() {
    return options;
  }

  @Override
  public final Step save(Invocation invocation, Saving saving) {
    String path = invocation.locations().resolve(invocation.path());
    StreamOptions stream = StreamOptions.of(invocation);
    FileOutput output = new FileOutput(this, invocation, saving);
    Step step =
        Step.of(
                workspace -> {
                  Dataset<Row> table = saving.tableIn(workspace);
                  if (table.isStreaming()) {
                    new FileStream(workspace, output, table).start();
                  } else {
                    output.save(workspace, stream.asOnlyBatch(table));
                  }
                  return Optional.empty();
                })
            .rehearsedBy(workspace -> {
              Dataset<Row> table = saving.tableIn(workspace);
              workspace.rehearseSave(
                  path,
                  table.isStreaming()
                      ? new FileStream(workspace, output, table).rehearse()
                      : stream.asOnlyBatch(table));
              return Optional.empty();
            });
    return FormatOptions.authorizing(
        stream.authorizing(step.needing(Access.Kind.WRITE_PATH, path)), invocation.options());
  }
}
