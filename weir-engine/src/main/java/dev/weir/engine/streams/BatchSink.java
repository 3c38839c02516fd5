package dev.weir.engine.streams;

import dev.weir.engine.catalyst.stream.StreamRun;
import dev.weir.engine.core.DataSink;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import java.io.IOException;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A sink that takes a stream batch by batch, and a batch table as a stream's only batch. */
public abstract class BatchSink implements DataSink {
  /** Makes the sink ready for rows with these columns. */
  protected abstract StreamRun.BatchWriter open(
      Workspace workspace, Invocation invocation, Dataset<Row> columns);

  /** Does what a dry run can of {@link #open}. */
  protected abstract void rehearse(Workspace workspace, Invocation invocation, Dataset<Row> columns)
      throws IOException;

  /** Refuses options that do not fit a stream. */
  protected void checkForStream(Invocation invocation) {
    StreamOptions.of(invocation).requireCheckpoint(invocation, name());
  }

  /** Refuses a save that does not fit a batch table. */
  protected void checkForBatch(Invocation invocation, Saving saving) {}

  @Override
  public Step save(Invocation invocation, Saving saving) {
    StreamOptions options = StreamOptions.of(invocation);
    Step.Action save =
        workspace -> {
          Dataset<Row> table = checkedTable(workspace, invocation, saving);
          if (table.isStreaming()) {
            StreamSaves.start(
                workspace,
                table,
                options,
                invocation.caller(),
                (columns, resumes) -> open(workspace, invocation, columns));
          } else {
            Dataset<Row> rows = options.asOnlyBatch(table);
            open(workspace, invocation, rows).write(rows, "", 0);
          }
          return Optional.empty();
        };
    Step.Action rehearsal =
        workspace -> {
          Dataset<Row> table = checkedTable(workspace, invocation, saving);
          rehearse(
              workspace,
              invocation,
              table.isStreaming()
                  ? StreamSaves.rehearse(workspace, table, options)
                  : options.asOnlyBatch(table));
          return Optional.empty();
        };
    return options.authorizing(Step.of(save).rehearsedBy(rehearsal));
  }

  private Dataset<Row> checkedTable(Workspace workspace, Invocation invocation, Saving saving) {
    Dataset<Row> table = workspace.table(saving.table());
    if (table.isStreaming()) {
      checkForStream(invocation);
    } else {
      checkForBatch(invocation, saving);
    }
    return table;
  }
}
