package dev.weir.engine.files;

import static java.util.stream.Collectors.toSet;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.ShutdownHookManager;

/**
 * A save in progress, which holds the claim until it commits. Closing it removes the work folder,
 * unless its moves are unfinished.
 */
public final class Staged implements Closeable {
  private static final ShutdownHookManager HOOKS = ShutdownHookManager.get();

  /** Which of the existing files the new ones replace. */
  public enum Replace {
    NOTHING,
    EVERYTHING,
    /** Those in the folders that get new files. */
    PARTITIONS_WRITTEN
  }

  private final Destination destination;
  private final FileSystem files;
  private final Claim claim;
  private final Path work;

  private final Runnable atExit = this::giveUp;

  Staged(Destination destination, FileSystem files, Claim claim, Path work) {
    this.destination = destination;
    this.files = files;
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
    return new Journal(destination.isFile() ? itself : List.of(), itself);
  }

  /** Plans the swap. Nothing has changed until {@link #commit} is called with it. */
  public Journal plan(Replace replace) throws IOException {
    Set<String> written =
        Listings.filesUnder(files, folder(), "").stream()
            .filter(Staged::isData)
            .map(Staged::folderOf)
            .collect(toSet());
    return plan(old ->
        replace == Replace.EVERYTHING
            || old.equals("_SUCCESS")
            || (replace == Replace.PARTITIONS_WRITTEN && written.contains(folderOf(old))));
  }

  /** Plans to swap the new files in for the old ones that pass a test. */
  public Journal plan(Predicate<String> replaced) throws IOException {
    return new Journal(
        destination.isFile()
            ? List.of(Journal.TARGET_ITSELF)
            : Listings.filesUnder(files, destination.path(), "").stream().filter(replaced).toList(),
        Listings.filesUnder(files, folder(), ""));
  }

  /**
   * Plans to add the new files, under names that start with a prefix, and to remove these others.
   */
  public Journal planUnder(String prefix, List<String> replaced) throws IOException {
    List<String> added = new ArrayList<>();
    for (String file :
        Listings.filesUnder(files, folder(), "").stream().filter(Staged::isData).toList()) {
      String renamed = folderOf(file) + prefix + file.substring(folderOf(file).length());
      Journal.move(files, Journal.child(folder(), file), Journal.child(folder(), renamed));
      added.add(renamed);
    }
    return new Journal(replaced, added);
  }

  private static boolean isData(String file) {
    return !file.equals("_SUCCESS");
  }

  static String folderOf(String file) {
    return file.substring(0, file.lastIndexOf('/') + 1);
  }

  /** Returns where each file that the plan replaces lies until this is closed. */
  public Map<Path, Path> retired(Journal plan) {
    return plan.retired(work, destination.path());
  }

  public void commit(Journal plan) throws IOException {
    try (claim) {
      // This fails if the process is ending.
      HOOKS.removeShutdownHook(atExit);
      claim.verify();
      files.cancelDeleteOnExit(work);
      plan.write(files, work);
      plan.replay(files, work, destination.path());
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
