package dev.weir.engine.sources;

import dev.weir.engine.catalyst.coercion.Widening;
import dev.weir.engine.core.ExistingColumns;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Destination;
import dev.weir.engine.files.Locations;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Refuses a save whose files could not be read together with those that it leaves in place. */
final class ExistingData {
  private static final List<String> FORMATS =
      List.of("csv", "json", "parquet", "orc", "avro", "xml", "libsvm", "xlsx");

  /** Each file of these states its columns' types. */
  private static final List<String> TYPED_FORMATS = List.of("parquet", "orc", "avro");

  private final Workspace workspace;
  private final Rendered path;
  private final String file;
  private final String relativeFile;

  private ExistingData(
      Workspace workspace, Rendered path, Destination destination, String relativeFile) {
    this.workspace = workspace;
    this.path = path;
    this.file = Locations.literalPattern(destination.path() + "/" + relativeFile);
    this.relativeFile = relativeFile;
  }

  /** Tells whether a save into a folder is to go ahead, or refuses it if the path is taken. */
  static boolean admits(SaveMode mode, Destination destination, Rendered path) throws IOException {
    if (mode == SaveMode.Overwrite || !destination.holdsAnything()) {
      return true;
    }
    boolean isFile = destination.isFile();
    if (mode == SaveMode.ErrorIfExists || (mode == SaveMode.Append && isFile)) {
      throw new ScriptException(
          path.position(),
          "the path '%s' already exists%s".formatted(path, isFile ? " as a single file" : ""),
          "'save overwrite' replaces it" + (isFile ? "" : ", and 'save append' adds to it"));
    }
    return mode == SaveMode.Append;
  }

  /** Takes one file to stand for all, since every earlier save was checked like this. */
  static Optional<ExistingData> in(Destination destination, Workspace workspace, Rendered path)
      throws IOException {
    return destination
        .anyDataFile()
        .map(file -> new ExistingData(workspace, path, destination, file));
  }

  /** Returns the table with its columns' types as they are in the folder. */
  Dataset<Row> fit(
      Dataset<Row> table, String format, List<String> partitionBy, Map<String, String> options) {
    String name = relativeFile.substring(relativeFile.lastIndexOf('/') + 1);
    FORMATS.stream()
        .filter(other -> !other.equals(format) && (name + ".").contains("." + other + "."))
        .findFirst()
        .ifPresent(other -> {
          throw misfit("it holds " + other + " files");
        });
    List<String> partitions = List.copyOf(PartitionFolders.of(relativeFile).keySet());
    if (!partitions.equals(
        partitionBy.stream().map(column -> column.toLowerCase(Locale.ROOT)).toList())) {
      throw misfit(
          partitions.isEmpty()
              ? "it is not partitioned"
              : "it is partitioned by " + String.join(", ", partitions));
    }
    if (format.equals("csv")) {
      checkColumns(table, partitionBy, options);
    }
    return TYPED_FORMATS.contains(format)
        ? withTypes(
            table, workspace.spark().read().format(format).options(options).load(file).schema())
        : table;
  }

  private void checkColumns(
      Dataset<Row> table, List<String> partitionBy, Map<String, String> options) {
    Map<String, String> reading = new HashMap<>(options);
    reading.putIfAbsent("sep", options.getOrDefault("delimiter", ","));
    List<String> existing = csvColumns(reading);
    List<String> added =
        Stream.of(table.columns())
            .filter(column -> partitionBy.stream().noneMatch(column::equalsIgnoreCase))
            .toList();
    boolean named = Boolean.parseBoolean(options.get("header"));
    boolean same =
        existing.size() == added.size()
            && (!named
                || added.stream()
                    .allMatch(column -> existing.stream().anyMatch(column::equalsIgnoreCase)));
    reading.put("header", "true");
    reading.put("skipFirstNLines", "0");
    reading.put("skipUnitsRow", "false");
    if (!named && same && csvColumns(reading).equals(added)) {
      throw misfit("its files have a header");
    }
    if (!same && !existing.isEmpty()) {
      throw misfit(
          named
              ? "its columns are " + String.join(", ", existing)
              : "it has " + existing.size() + " columns");
    }
  }

  private List<String> csvColumns(Map<String, String> options) {
    return List.of(
        workspace
            .spark()
            .read()
            .format(FileSource.CSV_FILES)
            .options(options)
            .load(file)
            .columns());
  }

  private Dataset<Row> withTypes(Dataset<Row> table, StructType existing) {
    List<Column> columns = new ArrayList<>();
    for (StructField added : table.schema().fields()) {
      DataType type =
          ExistingColumns.sameName(added, existing)
              .map(StructField::dataType)
              .orElse(added.dataType());
      if (!Widening.holdsEveryValue(type, added.dataType())) {
        throw misfit(
            "its column %s has the type %s, not %s"
                .formatted(added.name(), type.simpleString(), added.dataType().simpleString()));
      }
      columns.add(Tables.column(added.name()).cast(type.asNullable()).as(added.name()));
    }
    return table.select(columns.toArray(Column[]::new));
  }

  private ScriptException misfit(String reason) {
    return new ScriptException(
        path.position(),
        "cannot add these rows to '%s': %s".formatted(path, reason),
        "make the table match, or replace everything with 'save overwrite'");
  }
}
