package dev.weir.engine.files;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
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

  private static final int MOST_LOST_TICKETS = 20;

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

  /** Waits for as long as another holds it, and says so. */
  public Claim take(Consumer<String> notices) throws IOException {
    Optional<Claim> claim = tryToTake();
    if (claim.isEmpty()) {
      notices.accept("waiting for another save to " + subject.getName());
    }
    while (claim.isEmpty()) {
      claim = tryToTake();
    }
    return claim.get();
  }

  /** Returns empty if a living process holds it. The lease of a dead one is waited out. */
  public Optional<Claim> tryToTake() throws IOException {
    Map<String, Long> seen = new HashMap<>();
    for (int lostInARow = 0; ; pause()) {
      try {
        Ticket ticket = issue();
        Outcome outcome = Outcome.OPEN;
        try {
          outcome = contest(ticket, seen);
        } finally {
          if (outcome != Outcome.WON) {
            release(ticket);
          }
        }
        if (outcome != Outcome.OPEN) {
          return outcome == Outcome.WON ? Optional.of(new Held(ticket)) : Optional.empty();
        }
        lostInARow = 0;
      } catch (NoSuchFileException | FileAlreadyExistsException lost) {
        // Another process may have removed the folder at the moment when it was empty.
        if (++lostInARow == MOST_LOST_TICKETS) {
          throw unwritable(lost);
        }
      } catch (FileSystemException refused) {
        throw unwritable(refused);
      }
    }
  }

  private IOException unwritable(FileSystemException failure) {
    String reason =
        failure instanceof AccessDeniedException
            ? "permission denied"
            : Objects.requireNonNullElse(failure.getReason(), "its folder cannot be made");
    return new IOException(
        "cannot write to %s: %s"
            .formatted(Locations.withoutFileScheme(subject.toString()), reason));
  }

  private Ticket issue() throws IOException {
    Path folder = folders.get(0);
    Optional<Ticket> locked =
        files instanceof LocalFileSystem local
            ? LockedTicket.in(local.pathToFile(folder).toPath())
            : Optional.empty();
    return locked.isPresent() ? locked.get() : new LeasedTicket(files, folder, lease);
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
      throw new NoSuchFileException(ticket.file().toString(), null, "its folder cannot be listed");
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
      Listings.entries(files, folder, name -> !name.startsWith("."))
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
