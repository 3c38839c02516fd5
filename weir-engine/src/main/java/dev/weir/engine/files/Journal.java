package dev.weir.engine.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The moves that complete a save: old files out, then new files in. Repeating them is harmless. */
public record Journal(int version, List<String> removed, List<String> added) {
  /** Stands for a target that is a single file. */
  static final String TARGET_ITSELF = "";

  private static final int VERSION = 1;
  private static final String FILE = "journal.json";
  private static final String MARKER = "old-files-moved";

  Journal(List<String> removed, List<String> added) {
    this(VERSION, removed, added);
  }

  static Path newFiles(Path work) {
    return new Path(work, "new");
  }

  /** Returns empty if there is no journal, or only part of one: then no file has moved. */
  static Optional<Journal> read(FileSystem files, Path work) throws IOException {
    Path file = new Path(work, FILE);
    try (InputStream in = files.open(file)) {
      Journal journal = new ObjectMapper().readValue(in, Journal.class);
      if (journal.version != VERSION) {
        throw new IOException(
            "the unfinished save in " + work + " was begun by a newer Weir, which must finish it");
      }
      return Optional.of(journal);
    } catch (FileNotFoundException | JsonProcessingException none) {
      return Optional.empty();
    }
  }

  /** Tells, of a work folder without a journal, whether it has had one. */
  static boolean wasReplayed(FileSystem files, Path work) throws IOException {
    return files.exists(new Path(work, MARKER));
  }

  void write(FileSystem files, Path work) throws IOException {
    try (FSDataOutputStream out = files.create(new Path(work, FILE))) {
      out.write(new ObjectMapper().writeValueAsBytes(this));
      out.hsync();
    }
  }

  Map<Path, Path> retired(Path work, Path target) {
    Map<Path, Path> moves = new LinkedHashMap<>();
    for (String name : removed) {
      boolean whole = name.equals(TARGET_ITSELF);
      moves.put(
          whole ? target : child(target, name),
          child(new Path(work, "old"), whole ? target.getName() : name));
    }
    return moves;
  }

  void replay(FileSystem files, Path work, Path target) throws IOException {
    Path marker = new Path(work, MARKER);
    // A new file may take an old one's name, so this half is never repeated once it is complete.
    if (!files.exists(marker)) {
      Map<Path, Path> retired = retired(work, target);
      for (Map.Entry<Path, Path> move : retired.entrySet()) {
        move(files, move.getKey(), move.getValue());
      }
      for (Path old : retired.keySet()) {
        removeEmptyFolders(files, old.getParent(), target);
      }
      files.create(marker).close();
    }
    if (!added.contains(TARGET_ITSELF)) {
      files.mkdirs(target);
    }
    // "_SUCCESS" goes last, since other tools take it for the end of the write.
    for (String name :
        added.stream().sorted(Comparator.comparing(file -> file.equals("_SUCCESS"))).toList()) {
      move(files, child(newFiles(work), name), child(target, name));
    }
    files.delete(new Path(work, FILE), false);
  }

  /** Hadoop would read a colon in a relative name as the end of a scheme. */
  static Path child(Path folder, String name) {
    return new Path(folder + "/" + name);
  }

  static void move(FileSystem files, Path from, Path to) throws IOException {
    // Where a rename is a copy, it may have been cut off half way.
    if (files.exists(to) && files.exists(from)) {
      files.delete(to, false);
    }
    if (files.exists(from) && !(files.mkdirs(to.getParent()) && files.rename(from, to))) {
      throw new IOException(
          "cannot move %s to %s; the save will be finished by the next load or save of this path"
              .formatted(from, to));
    }
  }

  private static void removeEmptyFolders(FileSystem files, Path from, Path target)
      throws IOException {
    for (Path folder = from;
        folder.depth() > target.depth()
            && files.exists(folder)
            && files.listStatus(folder).length == 0;
        folder = folder.getParent()) {
      files.delete(folder, false);
    }
  }
}
