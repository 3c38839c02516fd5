package dev.weir.engine.commands;

import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.FileTree;
import dev.weir.engine.files.Locations;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** Carries out one {@code !hdfs} command. */
record FileWork(FileOperation operation, Set<String> flags, List<Rendered> paths) {
  private static final DateTimeFormatter MINUTE = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm");
  private static final String FIELDS =
      """
      permission string, replication int, owner string, group string, length bigint,
      modification_time string, path string, name string
      """;

  Dataset<Row> run(Workspace workspace, Locations locations) throws IOException {
    FileTree tree = new FileTree(locations, workspace.sql().hadoop());
    List<String> lines = new ArrayList<>();
    switch (operation) {
      case LS, LSR -> {
        List<Row> entries = list(tree, workspace.sql().timeZone());
        if (flags.contains("-F")) {
          return workspace.spark().createDataFrame(entries, StructType.fromDDL(FIELDS));
        }
        entries.forEach(entry -> lines.add(line(entry)));
      }
      case COUNT -> {
        for (FileStatus entry : existing(tree, paths)) {
          lines.add(count(tree, entry));
        }
      }
      case MKDIR -> {
        for (Rendered path : paths) {
          tree.makeFolder(path);
        }
      }
      case CP -> tree.copy(sources(tree), target(), flags.contains("-f"));
      case MV -> tree.move(sources(tree), target());
      case GETMERGE -> tree.merge(sources(tree), target(), flags.contains("-nl") ? "\n" : "");
      case RM, RMR, RMDIR -> tree.delete(toDelete(tree), paths.get(0).position());
    }
    return workspace.textTable(List.of("fileSystem"), lines.stream().map(List::of).toList());
  }

  private List<Row> list(FileTree tree, ZoneId zone) throws IOException {
    List<Row> rows = new ArrayList<>();
    for (FileStatus match : existing(tree, paths)) {
      for (FileStatus entry :
          tree.list(match, operation == FileOperation.LSR || flags.contains("-R"))) {
        rows.add(
            RowFactory.create(
                (entry.isDirectory() ? "d" : "-") + entry.getPermission(),
                (int) entry.getReplication(),
                entry.getOwner(),
                entry.getGroup(),
                entry.isDirectory() ? 0 : entry.getLen(),
                MINUTE.format(Instant.ofEpochMilli(entry.getModificationTime()).atZone(zone)),
                tree.shown(entry.getPath()),
                entry.getPath().getName()));
      }
    }
    return rows;
  }

  private static String line(Row entry) {
    Object[] fields = IntStream.range(0, entry.size() - 1).mapToObj(entry::get).toArray();
    return String.format(Locale.ROOT, "%s %d %s %s %10d %s %s", fields);
  }

  /** Gives folders, files, bytes and the path, as Hadoop does. */
  private static String count(FileTree tree, FileStatus entry) throws IOException {
    List<FileStatus> all = tree.list(entry, true);
    List<FileStatus> files = all.stream().filter(each -> !each.isDirectory()).toList();
    return String.format(
        Locale.ROOT,
        "%d %d %d %s",
        all.size() - files.size() + (entry.isDirectory() ? 1 : 0),
        files.size(),
        files.stream().mapToLong(FileStatus::getLen).sum(),
        tree.shown(entry.getPath()));
  }

  private List<FileStatus> toDelete(FileTree tree) throws IOException {
    boolean forced = flags.contains("-f") || flags.contains("-rf");
    List<FileStatus> entries = new ArrayList<>();
    for (Rendered path : paths) {
      tree.refuseEmptying(path);
      for (FileStatus entry : forced ? tree.find(path) : tree.existing(path)) {
        Optional<String> objection = objection(tree, entry);
        if (objection.isPresent()) {
          throw new ScriptException(
              path.position(), tree.shown(entry.getPath()) + " " + objection.get());
        }
        entries.add(entry);
      }
    }
    return entries;
  }

  private Optional<String> objection(FileTree tree, FileStatus entry) throws IOException {
    if (operation == FileOperation.RMDIR) {
      return entry.isDirectory() && tree.list(entry, false).isEmpty()
          ? Optional.empty()
          : Optional.of("is not an empty folder");
    }
    boolean recursive =
        operation == FileOperation.RMR || !Collections.disjoint(flags, Set.of("-r", "-R", "-rf"));
    return entry.isDirectory() && !recursive
        ? Optional.of("is a folder; -rm -r deletes it with all that it holds")
        : Optional.empty();
  }

  private List<FileStatus> sources(FileTree tree) throws IOException {
    return existing(tree, paths.subList(0, paths.size() - 1));
  }

  private Rendered target() {
    return paths.getLast();
  }

  private static List<FileStatus> existing(FileTree tree, List<Rendered> patterns)
      throws IOException {
    List<FileStatus> found = new ArrayList<>();
    for (Rendered pattern : patterns) {
      found.addAll(tree.existing(pattern));
    }
    return found;
  }
}
