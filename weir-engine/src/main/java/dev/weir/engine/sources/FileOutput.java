package dev.weir.engine.sources;

import dev.weir.engine.core.DataSink;
import dev.weir.engine.core.FileFormat;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.SaveOptions;
import dev.weir.engine.core.StagedSave;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Destination;
import dev.weir.engine.files.Staged;
import dev.weir.engine.streams.StreamOptions;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** Writes the files of one {@code save}, as its format and options say. */
record FileOutput(FileSink format, Invocation invocation, DataSink.Saving saving) {
  Destination destination(Workspace workspace) throws IOException {
    return invocation
        .locations()
        .destination(invocation.path(), FileFormat.hadoop(workspace, invocation));
  }

  /** Saves a batch table, all or nothing. */
  void save(Workspace workspace, Dataset<Row> table) throws IOException {
    Destination destination = destination(workspace);
    try (StagedSave save = new StagedSave(workspace, destination, invocation.caller())) {
      if (!ExistingData.admits(saving.mode(), destination, invocation.path())) {
        return;
      }
      Staged.Replace replace = replaced(workspace, destination);
      Dataset<Row> rows =
          replace == Staged.Replace.EVERYTHING ? table : fitted(workspace, table, destination);
      write(rows, save.files().folder());
      save.commit(save.files().plan(replace));
    }
  }

  private Staged.Replace replaced(Workspace workspace, Destination destination) throws IOException {
    if (saving.mode() != SaveMode.Overwrite) {
      return Staged.Replace.NOTHING;
    }
    boolean dynamic = SaveOptions.isDynamic(workspace, invocation.options());
    if (dynamic
        && saving.partitionBy().isEmpty()
        && destination
            .anyDataFile()
            .filter(file -> !PartitionFolders.of(file).isEmpty())
            .isPresent()) {
      throw new ScriptException(
          invocation.path().position(),
          "a dynamic overwrite without partitionBy would replace every partition",
          "add partitionBy, or partitionOverwriteMode=\"static\"");
    }
    return dynamic && !saving.partitionBy().isEmpty()
        ? Staged.Replace.PARTITIONS_WRITTEN
        : Staged.Replace.EVERYTHING;
  }

  /** Returns the table with the types of the files that are there, or refuses it. */
  Dataset<Row> fitted(Workspace workspace, Dataset<Row> table, Destination destination)
      throws IOException {
    return ExistingData.in(destination, workspace, invocation.path())
        .map(kept -> kept.fit(table, format.name(), partitionBy(), forSpark()))
        .orElse(table);
  }

  void write(Dataset<Row> table, Path folder) {
    Options given = invocation.options();
    Map<String, String> settings = forSpark();
    format.defaults(settings).forEach(settings::putIfAbsent);
    settings.put(SaveOptions.DYNAMIC_OVERWRITE.name(), "static");
    Dataset<Row> encodable =
        given
            .find(FormatOptions.ENCODING)
            .or(() -> given.find(FormatOptions.CHARSET))
            .map(charset -> Encodable.checked(table, charset))
            .orElse(table);
    SaveOptions.writer(encodable, given, saving.partitionBy())
        .format(
            given.find(FormatOptions.SPARK_FORMAT).map(Rendered::text).orElse(format.sparkFormat()))
        .options(settings)
        .save(folder.toString());
  }

  private List<String> partitionBy() {
    return saving.partitionBy().stream().map(Rendered::text).toList();
  }

  private Map<String, String> forSpark() {
    Map<String, String> settings = FormatOptions.forSpark(invocation);
    StreamOptions.ALL.declared().forEach(option -> settings.remove(option.name()));
    return settings;
  }
}
