package dev.weir.engine.core;

import dev.weir.engine.catalyst.scans.MovedFiles;
import dev.weir.engine.files.Destination;
import dev.weir.engine.files.Journal;
import dev.weir.engine.files.Staged;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A save in progress, after which the tables that read the replaced files keep their rows. */
public final class StagedSave implements Closeable {
  private final Workspace workspace;
  private final Staged staged;
  private boolean stillRead;

  /** Waits for any other save to the same path. */
  public StagedSave(Workspace workspace, Destination destination, Caller caller)
      throws IOException {
    this.workspace = workspace;
    this.staged = destination.stage(caller::notice);
  }

  public Staged files() {
    return staged;
  }

  public void commit(Journal plan) throws IOException {
    Map<Path, Path> retired = staged.retired(plan);
    Map<String, Dataset<Row>> readers =
        plan.removed().stream().allMatch("_SUCCESS"::equals)
            ? Map.of()
            : MovedFiles.readers(workspace.sql(), retired::containsKey);
    staged.commit(plan);
    stillRead = !readers.isEmpty();
    readers.forEach(
        (name, table) -> workspace.sql().defineTable(name, MovedFiles.follow(table, retired)));
  }

  @Override
  public void close() throws IOException {
    if (stillRead) {
      workspace.closeLater(staged);
    } else {
      staged.close();
    }
  }
}
