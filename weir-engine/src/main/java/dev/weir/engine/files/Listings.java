package dev.weir.engine.files;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** Lists folders. One that is missing or closed counts as empty. */
public final class Listings {
  private Listings() {}

  static List<FileStatus> entries(FileSystem files, Path folder, Predicate<String> name)
      throws IOException {
    try {
      return List.of(files.listStatus(folder, path -> name.test(path.getName())));
    } catch (FileNotFoundException
        | AccessDeniedException
        | org.apache.hadoop.security.AccessControlException unlisted) {
      return List.of();
    }
  }

  /** Returns the files under a folder but for saves' work, relative to it and after a prefix. */
  public static List<String> filesUnder(FileSystem files, Path folder, String prefix)
      throws IOException {
    List<String> found = new ArrayList<>();
    for (FileStatus entry : entries(files, folder, name -> !name.startsWith(Destination.WORK))) {
      String name = prefix + entry.getPath().getName();
      // A link is replaced itself, and what it points to is left alone.
      found.addAll(
          entry.isDirectory() && !isLink(files, entry.getPath())
              ? filesUnder(files, entry.getPath(), name + "/")
              : List.of(name));
    }
    return found;
  }

  static boolean isLink(FileSystem files, Path path) {
    return files instanceof LocalFileSystem local
        && Files.isSymbolicLink(local.pathToFile(path).toPath());
  }
}
