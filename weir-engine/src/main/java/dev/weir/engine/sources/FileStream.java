package dev.weir.engine.sources;

import dev.weir.engine.catalyst.stream.OutputMode;
import dev.weir.engine.catalyst.stream.StreamRun;
import dev.weir.engine.catalyst.stream.StreamSources;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Destination;
import dev.weir.engine.files.Staged;
import dev.weir.engine.runtime.RowCount;
import dev.weir.engine.streams.StreamOptions;
import dev.weir.engine.streams.StreamSaves;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Adds each batch of a stream to a folder, exactly once: a batch that is run again replaces the
 * files of its first attempt, which share its prefix.
 */
final class FileStream implements StreamRun.BatchWriter {
  private final Workspace workspace;
  private final FileOutput output;
  private final Dataset<Row> table;
  private final StreamOptions options;
  private final Destination destination;

  /**
   * The columns as the folder has them; null until the run's first batch, which is the only one
   * that can have been tried before.
   */
  private @Nullable StructType columns;

  /** Refuses a stream that files cannot take. */
  FileStream(Workspace workspace, FileOutput output, Dataset<Row> table) throws IOException {
    this.workspace = workspace;
    this.output = output;
    this.table = table;
    this.options = StreamOptions.of(output.invocation());
    this.destination = output.destination(workspace);
    options.requireCheckpoint(output.invocation(), "files");
    if (options.mode() == OutputMode.UPDATE || options.mode() == OutputMode.COMPLETE) {
      throw new ScriptException(
          place(),
          "files can only be added to, so a stream into them takes mode=\"append\" or \"changelog\"");
    }
    if (StreamSources.reads(table, destination.path(), workspace.sql().hadoop())) {
      throw new ScriptException(place(), "a stream cannot be saved into a folder that it reads");
    }
  }

  private Position place() {
    return output.invocation().path().position();
  }

  Dataset<Row> rehearse() throws IOException {
    return StreamSaves.rehearse(workspace, table, options);
  }

  void start() throws IOException {
    StreamSaves.start(
        workspace,
        table,
        options,
        output.invocation().caller(),
        (shape, resumes) -> {
          boolean joinsOtherData =
              output.saving().mode() == SaveMode.Append && options.mode() == OutputMode.APPEND;
          if (!resumes && !joinsOtherData && destination.holdsAnything()) {
            throw new ScriptException(
                place(),
                "the path '%s' already holds data, and this stream starts from a new checkpoint"
                    .formatted(output.invocation().path()),
                options.mode() == OutputMode.CHANGELOG
                    ? "a changelog must start in an empty folder"
                    : "a stream never replaces files; choose an empty folder, or add to this one with 'save append'");
          }
          return this;
        });
  }

  @Override
  public void write(Dataset<Row> rows, String streamId, long batch) throws IOException {
    String prefix = "batch-" + streamId + "-" + batch + "-";
    // An empty batch leaves a file only in an empty folder, which could not be loaded otherwise.
    boolean keepsEmpty = columns == null && !destination.holdsAnything();
    List<String> earlierAttempt = columns == null ? destination.filesNamed(prefix) : List.of();
    if (columns == null) {
      columns = output.fitted(workspace, rows, destination).schema();
    }
    RowCount count = new RowCount(rows.sparkSession().sparkContext());
    try (Staged staged = destination.stageAgain()) {
      output.write(
          count.over(columns.equals(rows.schema()) ? rows : rows.to(columns)), staged.folder());
      if (count.value() > 0 || keepsEmpty || !earlierAttempt.isEmpty()) {
        staged.commit(staged.planUnder(prefix, earlierAttempt));
      }
    }
  }
}
