package dev.weir.engine.transfers;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.FileTree;
import dev.weir.engine.files.Locations;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/** Files that a user takes out of the engine. */
public final class Export {
  /** As for Spark, a folder such as "_day=1" is a partition, and holds data. */
  private static final String HIDDEN = ".*/(\\.[^/]*|_[^/=]*)(/.*)?";

  private final Configuration hadoop;
  private final SortedMap<String, FileStatus> filesByName = new TreeMap<>();

  /**
   * Finds and authorizes the files. Each is named from the last part of the path that led to it.
   */
  public Export(List<Rendered> paths, Locations locations, Workspace workspace) throws IOException {
    this.hadoop = workspace.sql().hadoop();
    workspace
        .guard()
        .require(
            paths.stream()
                .map(path -> new Access(Access.Kind.READ_PATH, locations.resolve(path)))
                .toList());
    FileTree tree = new FileTree(locations, hadoop);
    for (Rendered path : paths) {
      for (FileStatus match : tree.existing(path)) {
        for (FileStatus file : tree.list(match, true)) {
          String name =
              match.getPath().getName()
                  + file.getPath().toString().substring(match.getPath().toString().length());
          if (file.isFile() && filesByName.put(name, file) != null) {
            throw new ScriptException(path.position(), "two of the files are named " + name);
          }
        }
      }
    }
  }

  /** Writes the contents one after another, without markers such as {@code _SUCCESS}. */
  public void writeRaw(OutputStream out) throws IOException {
    for (Map.Entry<String, FileStatus> file : filesByName.entrySet()) {
      if (!file.getKey().matches(HIDDEN)) {
        copy(file.getValue(), out);
      }
    }
  }

  public void writeTar(OutputStream out) throws IOException {
    TarArchiveOutputStream tar = new TarArchiveOutputStream(out, "UTF-8");
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
    for (Map.Entry<String, FileStatus> file : filesByName.entrySet()) {
      TarArchiveEntry entry = new TarArchiveEntry(file.getKey());
      entry.setSize(file.getValue().getLen());
      entry.setModTime(file.getValue().getModificationTime());
      tar.putArchiveEntry(entry);
      copy(file.getValue(), tar);
      tar.closeArchiveEntry();
    }
    tar.finish();
  }

  private void copy(FileStatus file, OutputStream out) throws IOException {
    try (InputStream in = file.getPath().getFileSystem(hadoop).open(file.getPath())) {
      in.transferTo(out);
    }
  }
}
