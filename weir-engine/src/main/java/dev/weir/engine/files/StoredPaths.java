package dev.weir.engine.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.fs.Path;

/** What lies at a path that {@link Locations} has resolved. */
public final class StoredPaths {
  private StoredPaths() {}

  public static boolean isFile(String resolvedPath, Configuration hadoop) {
    try {
      Path path = new Path(resolvedPath);
      return new Destination(path.getFileSystem(hadoop), path).isFile();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /**
   * Returns a path for Spark. That of a file such as "sales [final].csv" is not taken for a glob.
   */
  public static String asPattern(String resolvedPath, Configuration hadoop) {
    try {
      Path path = new Path(resolvedPath);
      String literal = Locations.literalPattern(resolvedPath);
      return !literal.equals(resolvedPath) && path.getFileSystem(hadoop).exists(path)
          ? literal
          : resolvedPath;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /**
   * Tells whether a folder is a Delta table, or a partition of one. Its log says which files count.
   */
  public static boolean isInDeltaTable(String resolvedPath, Configuration hadoop)
      throws IOException {
    Path folder = new Path(resolvedPath);
    while (folder.getParent() != null
        && (folder.getName().contains("=") || folder.getName().contains("*"))) {
      folder = folder.getParent();
    }
    Path log = new Path(folder, "_delta_log");
    return log.getFileSystem(hadoop).exists(log);
  }

  /** Completes any save to this path that was cut off, so that a reader never sees half of it. */
  public static void settle(String resolvedPath, Configuration hadoop) throws IOException {
    for (Destination destination : destinationsOf(resolvedPath, hadoop)) {
      destination.finishInterrupted();
    }
  }

  /** Returns a value that changes whenever a table has been saved to one of these paths. */
  public static List<Long> lastSaves(List<String> resolvedPaths, Configuration hadoop)
      throws IOException {
    List<Long> times = new ArrayList<>();
    for (String path : resolvedPaths) {
      for (Destination destination : destinationsOf(path, hadoop)) {
        times.add(destination.lastSave());
      }
    }
    return times;
  }

  private static List<Destination> destinationsOf(String resolvedPath, Configuration hadoop)
      throws IOException {
    Path path = new Path(resolvedPath);
    FileSystem files = path.getFileSystem(hadoop);
    List<Destination> found = new ArrayList<>();
    for (Path folder = files.makeQualified(path); !folder.isRoot(); folder = folder.getParent()) {
      if (!found.isEmpty()
          || files.exists(folder)
          || !new GlobPattern(folder.toUri().getPath()).hasWildcard()) {
        found.add(new Destination(files, folder));
        // It may be a partition of what was being saved, or a table in a model's folder.
        if (found.size() > 1 && !folder.getName().contains("=")) {
          break;
        }
      }
    }
    return found;
  }
}
