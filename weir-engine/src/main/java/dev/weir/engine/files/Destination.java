package dev.weir.engine.files;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A folder that a save changes all or nothing, on a file system with no atomic rename.
 *
 * <p>New files are first written to a hidden work folder. Once they are complete, a {@link Journal}
 * there lists the moves that swap them in. Without a journal the old data is untouched; with one,
 * whoever next loads or saves the path repeats the moves that are left. Only the holder of the
 * path's {@link Claim} stages or moves anything.
 */
public final class Destination {
  static final String WORK = ".weir-save-";
  private static final String CLAIMS = "claims";
  private static final Duration ABANDONED_AFTER = Duration.ofDays(7);

  private final FileSystem files;
  private final Path target;

  Destination(FileSystem files, Path target) {
    this.files = files;
    this.target = target;
  }

  public Path path() {
    return target;
  }

  /** Tells whether there is a file here, or a folder with more in it than Weir's work folders. */
  public boolean holdsAnything() throws IOException {
    finishInterrupted();
    return isFile()
        || (files.exists(target)
            && Stream.of(files.listStatus(target)).anyMatch(entry -> !isWork(entry.getPath())));
  }

  public boolean isFile() throws IOException {
    return files.exists(target) && files.getFileStatus(target).isFile();
  }

  public boolean isFolder() throws IOException {
    return files.exists(target) && !isFile();
  }

  /** Opens a destination that is a single file. */
  public InputStream open() throws IOException {
    return files.open(target);
  }

  /** Returns the first of some new files whose name, or one of whose folders, is taken here. */
  public Optional<String> firstTaken(List<String> added) throws IOException {
    NavigableSet<String> existing = new TreeSet<>();
    Listings.filesUnder(files, target, "").forEach(file -> existing.add(file + "/"));
    return added.stream()
        .filter(file -> {
          String name = file + "/";
          return StringUtils.startsWith(existing.ceiling(name), name)
              || StringUtils.startsWith(name, existing.floor(name));
        })
        .findFirst();
  }

  /** Returns one file that a reader would take, relative to this folder. */
  public Optional<String> anyDataFile() throws IOException {
    return isFile()
        ? Optional.empty()
        : Listings.filesUnder(files, target, "").stream()
            .filter(file -> !file.matches("(.*/)?[._][^=]*"))
            .findFirst();
  }

  /** Returns the files whose names start with a prefix, relative to this folder. */
  public List<String> filesNamed(String prefix) throws IOException {
    return Listings.filesUnder(files, target, "").stream()
        .filter(file -> file.startsWith(prefix, Staged.folderOf(file).length()))
        .toList();
  }

  /** Waits for any other save to this path, and says so. */
  public Staged stage(Consumer<String> notices) throws IOException {
    return stageAfter(claims().take(notices), this::clearUp);
  }

  /**
   * Stages without looking for saves that were cut off, which takes longer the more files there
   * are.
   */
  public Staged stageAgain() throws IOException {
    return stageAfter(claims().take(notice -> {}), () -> {});
  }

  private Staged stageAfter(Claim claim, IORunnable preparation) throws IOException {
    try {
      preparation.run();
      Path work = hiddenPlaces(UUID.randomUUID().toString()).get(0);
      files.mkdirs(work);
      files.deleteOnExit(work);
      return new Staged(this, files, claim, work);
    } catch (Throwable failure) {
      claim.close();
      throw failure;
    }
  }

  private Claims claims() throws IOException {
    return new Claims(files, target, hiddenPlaces(CLAIMS));
  }

  /** The first is inside an existing folder, whose parent may be another device, or closed. */
  private List<Path> hiddenPlaces(String name) throws IOException {
    Path inside = new Path(target, WORK + name);
    Path beside = Journal.child(target.getParent(), siblingPrefix() + name);
    return isFolder() ? List.of(inside, beside) : List.of(beside, inside);
  }

  private String siblingPrefix() {
    return WORK + target.getName() + ".";
  }

  private static boolean isWork(Path path) {
    return path.getName().startsWith(WORK);
  }

  /** Returns once no save is half moved in: its own process has finished it, or else this one. */
  void finishInterrupted() throws IOException {
    while (isHalfMoved()) {
      Optional<Claim> claim = claims().tryToTake();
      if (claim.isPresent()) {
        try (Claim held = claim.get()) {
          clearUp();
        }
      }
    }
  }

  private boolean isHalfMoved() throws IOException {
    for (FileStatus work : workFolders()) {
      if (Journal.read(files, work.getPath()).isPresent()) {
        return true;
      }
    }
    return false;
  }

  /** Finishes or removes what killed saves have left. It needs the claim. */
  private void clearUp() throws IOException {
    for (FileStatus work : workFolders()) {
      Optional<Journal> journal = Journal.read(files, work.getPath());
      if (journal.isPresent()) {
        journal.get().replay(files, work.getPath(), target);
        files.delete(work.getPath(), true);
      } else if (!Journal.wasReplayed(files, work.getPath()) || isAbandoned(work)) {
        files.delete(work.getPath(), true);
      }
    }
  }

  /** The files that a finished save replaced may still be read by its session's tables. */
  private static boolean isAbandoned(FileStatus work) {
    return Instant.ofEpochMilli(work.getModificationTime())
        .plus(ABANDONED_AFTER)
        .isBefore(Instant.now());
  }

  /** Returns a time that changes with each save of a table, or zero if there was none. */
  long lastSave() throws IOException {
    try {
      return files.getFileStatus(new Path(target, "_SUCCESS")).getModificationTime();
    } catch (FileNotFoundException
        | AccessDeniedException
        | org.apache.hadoop.security.AccessControlException none) {
      return 0;
    }
  }

  private List<FileStatus> workFolders() throws IOException {
    List<FileStatus> found =
        new ArrayList<>(
            Listings.entries(
                files, target, name -> name.matches(Pattern.quote(WORK) + "[0-9a-f-]+")));
    found.addAll(
        Listings.entries(
            files,
            target.getParent(),
            name -> name.matches(Pattern.quote(siblingPrefix()) + "[0-9a-f-]+")));
    return found;
  }
}
