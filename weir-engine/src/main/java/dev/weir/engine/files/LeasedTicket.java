package dev.weir.engine.files;

import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A ticket in a store without locks. It counts only as long as it is written again and again. */
final class LeasedTicket implements Ticket {
  private static final int RENEWALS_PER_LEASE = 10;

  private final FileSystem files;
  private final Path file;
  private final Duration lease;
  private final ScheduledExecutorService renewals =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("weir-lease").factory());
  private long renewedMillis = System.currentTimeMillis();
  private boolean isOver;

  @SuppressWarnings("FutureReturnValueIgnored") // Closing cancels it.
  LeasedTicket(FileSystem files, Path folder, Duration lease) throws IOException {
    this.files = files;
    this.file = new Path(folder, UUID.randomUUID().toString());
    this.lease = lease;
    files.create(file).close();
    long interval = lease.toMillis() / RENEWALS_PER_LEASE;
    renewals.scheduleWithFixedDelay(this::tryToRenew, interval, interval, TimeUnit.MILLISECONDS);
  }

  @Override
  public Path file() {
    return file;
  }

  @Override
  public Owner ownerOf(FileStatus other, FileStatus own) throws IOException {
    if (own.getModificationTime() - other.getModificationTime() <= lease.toMillis()) {
      return Owner.SILENT;
    }
    files.delete(other.getPath(), false);
    return Owner.DEAD;
  }

  private void tryToRenew() {
    try {
      renew();
    } catch (IOException unreachable) {
      // The store may be back in time for a later turn.
    }
  }

  private synchronized void renew() throws IOException {
    long now = System.currentTimeMillis();
    isOver = isOver || !files.exists(file);
    if (!isOver) {
      files.create(file).close();
      // After a long pause, another process may have judged the old time just before this write.
      isOver = isOverdue() && files.listStatus(file.getParent()).length > 1;
      renewedMillis = now;
    }
  }

  /** The wall clock, unlike the JVM's own, also runs while the machine is suspended. */
  private boolean isOverdue() {
    return System.currentTimeMillis() - renewedMillis > lease.toMillis() / 2;
  }

  @Override
  public synchronized boolean stillHolds() throws IOException {
    if (isOverdue()) {
      renew();
    }
    return !isOver;
  }

  @Override
  public synchronized void close() throws IOException {
    isOver = true;
    renewals.shutdown();
    files.delete(file, false);
  }
}
