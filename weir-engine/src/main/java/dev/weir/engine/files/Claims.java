package dev.weir.engine.files;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Hands out one path's {@link Claim}, on a file system with no atomic step.
 *
 * <p>Whoever wants it writes a {@link Ticket}, and then lists the tickets. Of two who do so at once
 * at least one sees the other, takes its own away and tries again later. That needs nothing but
 * listings that show every finished write.
 */
public final class Claims {
  private static final Duration LEASE = Duration.ofSeconds(30);
  private static final Duration LONGEST_LOCAL_PAUSE = Duration.ofMillis(40);

  private final FileSystem files;
  private final Path subject;
  private final List<Path> folders;
  private final Duration lease;

  /** The own ticket goes into the first folder, and those of others may lie in any. */
  public Claims(FileSystem files, Path subject, List<Path> folders) {
    this(files, subject, folders, LEASE);
  }

  Claims(FileSystem files, Path subject, List<Path> folders, Duration lease) {
    this.files = files;
    this.subject = subject;
    this.folders = folders;
    this.lease = lease;
  }

  /** Returns empty if a living process holds it. The lease of a dead one is waited out. */
  public Optional<Claim> tryToTake() throws IOException {
    Map<String, Long> seen = new HashMap<>();
    while (true) {
      Optional<Ticket> ticket = issue();
      if (ticket.isPresent()) {
        Outcome outcome = Outcome.TAKEN;
        try {
          outcome = contest(ticket.get(), seen);
        } finally {
          if (outcome != Outcome.WON) {
            release(ticket.get());
          }
        }
        if (outcome != Outcome.OPEN) {
          return outcome == Outcome.WON ? Optional.of(new Held(ticket.get())) : Optional.empty();
        }
      }
      pause();
    }
  }

  /** Returns empty if another process removed the folder, which it found empty, at that moment. */
  private Optional<Ticket> issue() throws IOException {
    Path folder = folders.get(0);
    try {
      Optional<Ticket> locked =
          files instanceof LocalFileSystem local
              ? LockedTicket.in(local.pathToFile(folder).toPath())
              : Optional.empty();
      return locked.isPresent() ? locked : Optional.of(new LeasedTicket(files, folder, lease));
    } catch (NoSuchFileException removed) {
      return Optional.empty();
    }
  }

  private enum Outcome {
    WON,
    TAKEN,
    OPEN
  }

  /** One who only asks has a new ticket each time, so a ticket that lasts is the holder's. */
  private Outcome contest(Ticket ticket, Map<String, Long> seen) throws IOException {
    Map<String, FileStatus> listed = tickets();
    FileStatus own = listed.remove(ticket.file().getName());
    if (own == null) {
      return Outcome.OPEN;
    }
    Outcome outcome = Outcome.WON;
    for (FileStatus other : listed.values()) {
      Ticket.Owner owner = ticket.ownerOf(other, own);
      if (owner != Ticket.Owner.DEAD) {
        Long written = seen.put(other.getPath().getName(), other.getModificationTime());
        if (written != null
            && (owner == Ticket.Owner.ALIVE || written != other.getModificationTime())) {
          return Outcome.TAKEN;
        }
        outcome = Outcome.OPEN;
      }
    }
    return outcome;
  }

  private Map<String, FileStatus> tickets() throws IOException {
    Map<String, FileStatus> listed = new HashMap<>();
    for (Path folder : folders) {
      Destination.entries(files, folder, name -> !name.startsWith("."))
          .forEach(entry -> listed.put(entry.getPath().getName(), entry));
    }
    return listed;
  }

  private void pause() throws InterruptedIOException {
    long longest =
        (files instanceof LocalFileSystem ? LONGEST_LOCAL_PAUSE : lease.dividedBy(30)).toMillis();
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(longest / 4, longest));
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("stopped while waiting for " + subject);
    }
  }

  private void release(Ticket ticket) throws IOException {
    ticket.close();
    folders.forEach(this::removeIfEmpty);
  }

  private void removeIfEmpty(Path folder) {
    try {
      // Hadoop looks into a local folder, and then deletes it with whatever has come since.
      boolean unused =
          files instanceof LocalFileSystem local
              ? local.pathToFile(folder).delete()
              : files.delete(folder, false);
    } catch (IOException inUse) {
      // The last to leave removes it.
    }
  }

  private final class Held implements Claim {
    private final Ticket ticket;
    private boolean isReleased;

    Held(Ticket ticket) {
      this.ticket = ticket;
    }

    @Override
    public void verify() throws IOException {
      if (!ticket.stillHolds()) {
        throw new IOException(
            "%s was removed, or taken over by another process while this one stood still; run the script again"
                .formatted(subject));
      }
    }

    @Override
    public synchronized void close() throws IOException {
      if (!isReleased) {
        isReleased = true;
        release(ticket);
      }
    }
  }
}
