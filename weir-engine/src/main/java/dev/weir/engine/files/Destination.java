package dev.weir.engine.files;

import static java.util.stream.Collectors.toSet;

import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.ShutdownHookManager;

/**
 * A folder that a save changes all or nothing, on a file system with no atomic rename.
 *
 * <p>New files are first written to a hidden work folder. Once they are complete, a {@link Journal}
 * there lists the moves that swap them in. Without a journal the old data is untouched; with one,
 * whoever next loads or saves the path repeats the moves that are left. Only the holder of the
 * path's {@link Claim} stages or moves anything.
 */
public final class Destination {
  private static final String WORK = ".weir-save-";
  private static final ShutdownHookManager HOOKS = ShutdownHookManager.get();
  private static final String CLAIMS = "claims";
  private static final Duration ABANDONED_AFTER = Duration.ofDays(7);

  /** Which of the existing files the new ones replace. */
  public enum Replace {
    NOTHING,
    EVERYTHING,
    /** Those in the folders that get new files. */
    PARTITIONS_WRITTEN
  }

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
    filesUnder(files, target, "").forEach(file -> existing.add(file + "/"));
    return added.stream()
        .filter(
            file -> {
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
        : filesUnder(files, target, "").stream()
            .filter(file -> !file.matches("(.*/)?[._][^=]*"))
            .findFirst();
  }

  /** Returns the files whose names start with a prefix, relative to this folder. */
  public List<String> filesNamed(String prefix) throws IOException {
    return filesUnder(files, target, "").stream()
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
      return new Staged(claim, work);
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
            entries(files, target, name -> name.matches(Pattern.quote(WORK) + "[0-9a-f-]+")));
    found.addAll(
        entries(
            files,
            target.getParent(),
            name -> name.matches(Pattern.quote(siblingPrefix()) + "[0-9a-f-]+")));
    return found;
  }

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

  /** Returns the files under a folder, as paths relative to it, after a prefix. */
  public static List<String> filesUnder(FileSystem files, Path folder, String prefix)
      throws IOException {
    List<String> found = new ArrayList<>();
    for (FileStatus entry : entries(files, folder, name -> !name.startsWith(WORK))) {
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

  /**
   * A save in progress, which holds the claim until it commits. Closing it removes the work folder,
   * unless its moves are unfinished.
   */
  public final class Staged implements Closeable {
    private final Claim claim;
    private final Path work;

    private final Runnable atExit = this::giveUp;

    private Staged(Claim claim, Path work) {
      this.claim = claim;
      this.work = work;
      HOOKS.addShutdownHook(atExit, FileSystem.SHUTDOWN_HOOK_PRIORITY + 1, 30, TimeUnit.SECONDS);
    }

    /** Ctrl-C before the commit leaves no file behind. */
    private void giveUp() {
      IOUtils.closeQuietly(claim);
    }

    /** Returns where to write the new data. */
    public Path folder() {
      return Journal.newFiles(work);
    }

    /** Starts a new file that is to be the destination itself, in place of a folder of files. */
    public OutputStream createSingleFile() throws IOException {
      return files.create(folder());
    }

    public Journal planSingleFile() throws IOException {
      List<String> itself = List.of(Journal.TARGET_ITSELF);
      return new Journal(isFile() ? itself : List.of(), itself);
    }

    /** Plans the swap. Nothing has changed until {@link #commit} is called with it. */
    public Journal plan(Replace replace) throws IOException {
      Set<String> written =
          filesUnder(files, folder(), "").stream()
              .filter(Staged::isData)
              .map(Staged::folderOf)
              .collect(toSet());
      return plan(
          old ->
              replace == Replace.EVERYTHING
                  || old.equals("_SUCCESS")
                  || (replace == Replace.PARTITIONS_WRITTEN && written.contains(folderOf(old))));
    }

    /** Plans to swap the new files in for the old ones that pass a test. */
    public Journal plan(Predicate<String> replaced) throws IOException {
      return new Journal(
          isFile()
              ? List.of(Journal.TARGET_ITSELF)
              : filesUnder(files, target, "").stream().filter(replaced).toList(),
          filesUnder(files, folder(), ""));
    }

    /**
     * Plans to add the new files, under names that start with a prefix, and to remove these others.
     */
    public Journal planUnder(String prefix, List<String> replaced) throws IOException {
      List<String> added = new ArrayList<>();
      for (String file : filesUnder(files, folder(), "").stream().filter(Staged::isData).toList()) {
        String renamed = folderOf(file) + prefix + file.substring(folderOf(file).length());
        Journal.move(files, Journal.child(folder(), file), Journal.child(folder(), renamed));
        added.add(renamed);
      }
      return new Journal(replaced, added);
    }

    private static boolean isData(String file) {
      return !file.equals("_SUCCESS");
    }

    private static String folderOf(String file) {
      return file.substring(0, file.lastIndexOf('/') + 1);
    }

    /** Returns where each file that the plan replaces lies until this is closed. */
    public Map<Path, Path> retired(Journal plan) {
      return plan.retired(work, target);
    }

    public void commit(Journal plan) throws IOException {
      try (claim) {
        // This fails if the process is ending.
        HOOKS.removeShutdownHook(atExit);
        claim.verify();
        files.cancelDeleteOnExit(work);
        plan.write(files, work);
        plan.replay(files, work, target);
        files.deleteOnExit(work);
      }
    }

    @Override
    public void close() throws IOException {
      try (claim) {
        if (!HOOKS.isShutdownInProgress()) {
          HOOKS.removeShutdownHook(atExit);
        }
        if (Journal.read(files, work).isEmpty()) {
          files.delete(work, true);
          files.cancelDeleteOnExit(work);
        }
      }
    }
  }
}
