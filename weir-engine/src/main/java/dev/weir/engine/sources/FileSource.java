package dev.weir.engine.sources;

import com.google.common.base.Splitter;
import dev.weir.engine.access.Access;
import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.FileFormat;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.excel.ExcelOptions;
import dev.weir.lang.options.OptionSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Loads a file, a folder or a glob. */
public abstract class FileSource implements DataSource, FileFormat {
  static final String CSV_FILES = "dev.weir.engine.runtime.csv.CsvFiles";

  private final String name;
  private final String description;
  private final String sparkFormat;
  private final OptionSet options;

  /** {@code load csv}. */
  public static final class Csv extends FileSource {
    public Csv() {
      super("csv", "CSV files, by RFC 4180.", CSV_FILES, FormatOptions.CSV_IN);
    }
  }

  /** {@code load json}. */
  public static final class Json extends FileSource {
    public Json() {
      super(
          "json",
          "JSON files: objects one after another, or in an array.",
          "dev.weir.engine.runtime.json.JsonFiles",
          FormatOptions.JSON_IN);
    }
  }

  /** {@code load parquet}. */
  public static final class Parquet extends FileSource {
    public Parquet() {
      super("parquet", "Parquet files.", "parquet", FormatOptions.PARQUET_IN);
    }
  }

  /** {@code load orc}. */
  public static final class Orc extends FileSource {
    public Orc() {
      super("orc", "ORC files.", "orc", FormatOptions.ORC_IN);
    }
  }

  /** {@code load avro}. */
  public static final class Avro extends FileSource {
    public Avro() {
      super("avro", "Avro files.", "dev.weir.engine.runtime.AvroFiles", FormatOptions.AVRO_IN);
    }
  }

  /** {@code load xml}. */
  public static final class Xml extends FileSource {
    public Xml() {
      super(
          "xml",
          "XML files, with one row for each element of a name.",
          "dev.weir.engine.runtime.xml.XmlFiles",
          FormatOptions.XML_IN);
    }
  }

  /** {@code load excel}. */
  public static final class Excel extends FileSource {
    public Excel() {
      super(
          "excel",
          "One sheet of each .xlsx or .xls workbook.",
          "dev.weir.engine.runtime.excel.ExcelFiles",
          FormatOptions.EXCEL_IN);
    }

    @Override
    void check(Invocation invocation) {
      ExcelOptions.check(invocation);
    }

    /** Excel keeps a small file named ~$... beside a workbook that is open. */
    @Override
    Map<String, String> defaults() {
      return Map.of("pathGlobFilter", "{[!~]*,~[!$]*}");
    }
  }

  /** {@code load text}. */
  public static final class Text extends FileSource {
    public Text() {
      super(
          "text",
          "Lines of text with their file's URL, from paths with commas between them.",
          "dev.weir.engine.runtime.text.TextFiles$Lines",
          FormatOptions.TEXT_IN);
    }

    /** A comma inside braces belongs to a glob. */
    @Override
    List<String> paths(Invocation invocation) {
      return Splitter.onPattern(",(?![^{]*})")
          .trimResults()
          .splitToStream(invocation.path().text())
          .map(path -> invocation.locations().resolve(path, invocation.path().position()))
          .toList();
    }

    @Override
    Optional<StructType> fixedColumns() {
      return Optional.of(new StructType().add("value", DataTypes.StringType));
    }

    @Override
    Dataset<Row> finish(Dataset<Row> table) {
      return table.select(functions.col("_metadata.file_path").as("file"), functions.col("*"));
    }
  }

  /** {@code load libsvm}. */
  public static final class LibSvm extends FileSource {
    public LibSvm() {
      super(
          "libsvm",
          "LIBSVM files, as the columns label and features.",
          "libsvm",
          FormatOptions.LIBSVM_IN);
    }
  }

  /** {@code load binaryFile}. */
  public static final class Binary extends FileSource {
    public Binary() {
      super(
          "binaryFile",
          "One row for each file: path, modificationTime, length and content.",
          "binaryFile",
          FormatOptions.BINARY_IN);
    }
  }

  /** {@code load image}. */
  public static final class Image extends FileSource {
    public Image() {
      super(
          "image",
          "One row for each image, with its size and pixels.",
          "image",
          FormatOptions.IMAGE_IN);
    }
  }

  FileSource(String name, String description, String sparkFormat, OptionSet options) {
    this.name = name;
    this.description = description;
    this.sparkFormat = sparkFormat;
    this.options =
        options.and(
            FormatOptions.STREAM,
            FormatOptions.FILES_PER_BATCH,
            FormatOptions.REFRESH,
            FormatOptions.SPARK_FORMAT);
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
    check(invocation);
    List<String> paths = paths(invocation);
    Step step =
        Step.of(workspace ->
                Optional.of(new FileInput(this, workspace, invocation, paths).settled().read()))
            .rehearsedBy(workspace -> {
              paths.forEach(workspace::refuseUntrained);
              return workspace
                  .findRehearsedSave(paths.get(0))
                  .or(() -> Optional.of(new FileInput(this, workspace, invocation, paths).read()));
            });
    for (String path : paths) {
      step = step.needing(Access.Kind.READ_PATH, path);
    }
    return FormatOptions.authorizing(step, invocation.options());
  }

  final String sparkFormat() {
    return sparkFormat;
  }

  /** Refuses what the options' own declarations cannot. */
  void check(Invocation invocation) {}

  List<String> paths(Invocation invocation) {
    return List.of(invocation.locations().resolve(invocation.path()));
  }

  /** Spark would take one file's columns for all, and misread the files that differ. */
  Map<String, String> defaults() {
    return Map.of("mergeSchema", "true");
  }

  /** Returns the columns, if they are the same for all files. */
  Optional<StructType> fixedColumns() {
    return Optional.empty();
  }

  /** Adds to the columns that the reader gives. */
  Dataset<Row> finish(Dataset<Row> table) {
    return table;
  }

  boolean streamsByDefault(Invocation invocation) {
    return false;
  }

  @Override
  public final boolean storesColumnNames() {
    return List.of("parquet", "orc", "avro").contains(name);
  }
}
