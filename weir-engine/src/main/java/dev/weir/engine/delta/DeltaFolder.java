package dev.weir.engine.delta;

import com.google.common.collect.Comparators;
import dev.weir.engine.access.Access;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Lake;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Locations;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import io.delta.tables.DeltaTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/**
 * The Delta table that a statement names.
 *
 * @param nameInLake empty if it is a folder of its own
 */
record DeltaFolder(Rendered written, String path, Optional<String> nameInLake) {
  private static final String LOG = "_delta_log";

  static DeltaFolder of(Rendered written, Caller caller, boolean isPath) {
    Lake lake =
        new Lake(caller.setting(Lake.SETTING).filter(folder -> !isPath), caller.locations());
    return new DeltaFolder(
        written,
        lake.folderOf(written.text(), written.position()),
        lake.folder().map(folder -> Lake.nameOf(written.text(), written.position())));
  }

  Step reading(Step step) {
    return step.needing(
        nameInLake.isPresent() ? Access.Kind.READ_TABLE : Access.Kind.READ_PATH, accessName());
  }

  Step writing(Step step) {
    return step.needing(
        nameInLake.isPresent() ? Access.Kind.WRITE_TABLE : Access.Kind.WRITE_PATH, accessName());
  }

  private String accessName() {
    return nameInLake.map(name -> "delta:" + name).orElse(path);
  }

  /** Delta takes a relative path for a table's name. */
  Path qualified(Workspace workspace) {
    return new Path(Locations.qualified(path, workspace.sql().hadoop()));
  }

  /** Returns empty if nothing has been committed there. */
  Optional<DeltaTable> find(Workspace workspace, SparkSession spark) {
    workspace.sql().useDelta();
    String folder = qualified(workspace).toString();
    return DeltaTable.isDeltaTable(spark, folder)
        ? Optional.of(DeltaTable.forPath(spark, folder))
        : Optional.empty();
  }

  DeltaTable open(Workspace workspace) throws IOException {
    Optional<DeltaTable> table = find(workspace, workspace.spark());
    if (table.isEmpty()) {
      throw new ScriptException(
          written.position(),
          holdsOtherFiles(workspace)
              ? "'%s' holds files, but they are no Delta table".formatted(written)
              : "there is no Delta table '%s'".formatted(written));
    }
    return table.get();
  }

  /** A first write that failed leaves files, but has made the log's folder before them. */
  boolean holdsOtherFiles(Workspace workspace) throws IOException {
    Path folder = qualified(workspace);
    FileSystem files = folder.getFileSystem(workspace.sql().hadoop());
    return files.exists(folder)
        && !files.exists(new Path(folder, LOG))
        && files.listStatus(folder).length > 0;
  }

  /** Returns the names of the tables under a folder of the lake. */
  static List<List<String>> tablesIn(Workspace workspace, String lake) throws IOException {
    FileSystem files = new Path(lake).getFileSystem(workspace.sql().hadoop());
    List<List<String>> names = new ArrayList<>();
    for (FileStatus database :
        files.exists(new Path(lake)) ? files.listStatus(new Path(lake)) : new FileStatus[0]) {
      for (FileStatus table : files.listStatus(database.getPath())) {
        if (table.isDirectory() && files.exists(new Path(table.getPath(), LOG))) {
          names.add(List.of(database.getPath().getName(), table.getPath().getName()));
        }
      }
    }
    names.sort(Comparators.lexicographical(Comparator.<String>naturalOrder()));
    return names;
  }
}
