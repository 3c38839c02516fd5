package dev.weir.engine.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** Lists, copies, moves and deletes the files that a script names, under its home. */
public final class FileTree {
  /** Writes a file's content. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private final Locations locations;
  private final Configuration hadoop;

  public FileTree(Locations locations, Configuration hadoop) {
    this.locations = locations;
    this.hadoop = hadoop;
  }

  /** Returns what a path or a glob matches, in order, which may be nothing. */
  public List<FileStatus> find(Rendered pattern) throws IOException {
    String resolved = locations.resolve(pattern);
    StoredPaths.settle(resolved, hadoop);
    Path path = new Path(resolved);
    FileStatus[] found = filesOf(path).globStatus(path);
    return found == null ? List.of() : Stream.of(found).sorted().toList();
  }

  public List<FileStatus> existing(Rendered pattern) throws IOException {
    List<FileStatus> found = find(pattern);
    if (found.isEmpty()) {
      throw new ScriptException(pattern.position(), "the path does not exist: " + pattern);
    }
    return found;
  }

  /** Returns a file itself, or what a folder holds. */
  public List<FileStatus> list(FileStatus entry, boolean recursive) throws IOException {
    if (!entry.isDirectory()) {
      return List.of(entry);
    }
    List<FileStatus> listed = new ArrayList<>();
    Path folder = entry.getPath();
    for (FileStatus child : Stream.of(filesOf(folder).listStatus(folder)).sorted().toList()) {
      listed.add(child);
      if (recursive && child.isDirectory() && !isLink(child.getPath())) {
        listed.addAll(list(child, true));
      }
    }
    return List.copyOf(listed);
  }

  /** Returns a path as the script would write it. */
  public String shown(Path path) throws IOException {
    if (locations.home().isEmpty()) {
      return path.toString().replaceFirst("^file:", "");
    }
    String home = StringUtils.stripEnd(qualified(locations.home()).toString(), "/");
    return StringUtils.defaultIfEmpty(path.toString().substring(home.length()), "/");
  }

  public void makeFolder(Rendered written) throws IOException {
    Path path = qualified(locations.resolve(written));
    if (!isFolder(path) && (filesOf(path).exists(path) || !filesOf(path).mkdirs(path))) {
      throw new ScriptException(written.position(), "cannot make the folder " + written);
    }
  }

  /** An empty variable before a star leaves a pattern for all that the home holds. */
  public void refuseEmptying(Rendered pattern) throws IOException {
    Path path = qualified(locations.resolve(pattern));
    if (path.getName().matches("\\*+") && isVital(path.getParent())) {
      throw new ScriptException(
          pattern.position(),
          "cannot empty the working or home folder",
          "is a variable in the path empty?");
    }
  }

  /** Deletes all the entries, or none if one of them may not go. */
  public void delete(List<FileStatus> entries, Position place) throws IOException {
    for (FileStatus entry : entries) {
      refuseVital(entry.getPath(), "delete", place);
    }
    for (FileStatus entry : entries) {
      if (!filesOf(entry.getPath()).delete(entry.getPath(), true)) {
        throw new ScriptException(place, "cannot delete " + shown(entry.getPath()));
      }
    }
  }

  public void copy(List<FileStatus> sources, Rendered to, boolean overwrites) throws IOException {
    for (Map.Entry<Path, Path> pair : targets(sources, to, overwrites).entrySet()) {
      Path source = pair.getKey();
      Path target = pair.getValue();
      writeAside(
          target,
          aside -> FileUtil.copy(filesOf(source), source, filesOf(aside), aside, false, hadoop));
    }
  }

  public void move(List<FileStatus> sources, Rendered to) throws IOException {
    for (FileStatus source : sources) {
      refuseVital(source.getPath(), "move", to.position());
    }
    for (Map.Entry<Path, Path> pair : targets(sources, to, false).entrySet()) {
      rename(pair.getKey(), pair.getValue());
    }
  }

  /** Joins files into one. Those in a folder that no reader takes, such as _SUCCESS, stay out. */
  public void merge(List<FileStatus> sources, Rendered to, String between) throws IOException {
    Path target = qualified(locations.resolve(to));
    List<Path> parts = new ArrayList<>();
    for (FileStatus source : sources) {
      for (FileStatus part : list(source, false)) {
        Path path = part.getPath();
        if (source.isDirectory() && (path.getName().matches("[._][^=]*") || path.equals(target))) {
          continue;
        }
        if (part.isDirectory()) {
          throw new ScriptException(
              to.position(),
              "cannot merge the folder " + shown(path),
              "name its files with a pattern, such as FOLDER/*/*");
        }
        parts.add(path);
      }
    }
    replace(
        to,
        out -> {
          for (Path part : parts) {
            try (InputStream in = filesOf(part).open(part)) {
              in.transferTo(out);
            }
            out.write(between.getBytes(UTF_8));
          }
        });
  }

  /** Writes one file. An old one goes only once the new one is complete. */
  public void replace(Rendered written, Content content) throws IOException {
    Path target = qualified(locations.resolve(written));
    if (isFolder(target)) {
      throw new ScriptException(written.position(), "'" + written + "' is a folder, not a file");
    }
    writeAside(
        target,
        aside -> {
          try (OutputStream out = filesOf(aside).create(aside, false)) {
            content.writeTo(out);
          }
          return true;
        });
  }

  @FunctionalInterface
  private interface Writing {
    boolean succeedsAt(Path aside) throws IOException;
  }

  private void writeAside(Path target, Writing writing) throws IOException {
    FileSystem files = filesOf(target);
    Path aside = new Path(target.getParent(), ".weir-file-" + UUID.randomUUID());
    boolean isOnlyCopy = false;
    try {
      if (!writing.succeedsAt(aside)) {
        throw new IOException("cannot write " + shown(target));
      }
      // Only some file systems rename over a file.
      if (!files.rename(aside, target)) {
        isOnlyCopy = files.delete(target, false);
        rename(aside, target);
      }
    } finally {
      if (!isOnlyCopy) {
        files.delete(aside, true);
      }
    }
  }

  private void rename(Path source, Path target) throws IOException {
    FileSystem files = filesOf(source);
    if (!files.mkdirs(target.getParent()) || !files.rename(source, target)) {
      throw new IOException("cannot move " + shown(source) + " to " + shown(target));
    }
  }

  /** Says where each source goes, before any does: into a folder that exists, or to a new name. */
  private Map<Path, Path> targets(List<FileStatus> sources, Rendered to, boolean overwrites)
      throws IOException {
    Path given = qualified(locations.resolve(to));
    boolean into = isFolder(given) || to.text().endsWith("/");
    if (!into && sources.size() > 1) {
      throw new ScriptException(to.position(), "several files need a folder to go into");
    }
    Map<Path, Path> targets = new LinkedHashMap<>();
    Set<Path> taken = new HashSet<>();
    for (FileStatus source : sources) {
      Path target = into ? new Path(given, source.getPath().getName()) : given;
      if ((target + "/").startsWith(source.getPath() + "/")) {
        throw new ScriptException(
            to.position(), shown(source.getPath()) + " cannot go into or onto itself");
      }
      boolean mayReplace = overwrites && source.isFile() && !isFolder(target);
      if (!taken.add(target) || (!mayReplace && filesOf(target).exists(target))) {
        throw new ScriptException(
            to.position(), "the path '%s' already exists".formatted(shown(target)));
      }
      targets.put(source.getPath(), target);
    }
    return targets;
  }

  private boolean isVital(Path path) throws IOException {
    FileSystem files = filesOf(path);
    // A link higher up may be another way to the same folder.
    Path real =
        files instanceof LocalFileSystem local
            ? files.makeQualified(new Path(local.pathToFile(path).getCanonicalPath()))
            : path;
    return locations.holdsVitalFolder(files, path) || locations.holdsVitalFolder(files, real);
  }

  private void refuseVital(Path path, String verb, Position place) throws IOException {
    if (isVital(path)) {
      throw new ScriptException(
          place,
          "cannot %s '%s', which holds the working or home folder".formatted(verb, shown(path)),
          "is a variable in the path empty?");
    }
  }

  private boolean isLink(Path path) throws IOException {
    return Listings.isLink(filesOf(path), path);
  }

  private boolean isFolder(Path path) throws IOException {
    return filesOf(path).exists(path) && filesOf(path).getFileStatus(path).isDirectory();
  }

  private Path qualified(String resolved) throws IOException {
    Path path = new Path(resolved);
    return filesOf(path).makeQualified(path);
  }

  private FileSystem filesOf(Path path) throws IOException {
    return path.getFileSystem(hadoop);
  }
}
