package dev.weir.engine.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** A ticket on a local disk, under a lock that the operating system drops when a process ends. */
final class LockedTicket implements Ticket {
  private static final UUID THIS_PROCESS = UUID.randomUUID();

  private final java.nio.file.Path file;
  private final FileChannel channel;

  private LockedTicket(java.nio.file.Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Returns empty on a mount that has no locks. */
  static Optional<Ticket> in(java.nio.file.Path folder) throws IOException {
    Files.createDirectories(folder);
    java.nio.file.Path file = folder.resolve(ownPrefixIn(folder) + UUID.randomUUID());
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    Ticket ticket = new LockedTicket(file, channel);
    try {
      if (channel.tryLock() != null) {
        return Optional.of(ticket);
      }
    } catch (IOException unsupported) {
      ticket.close();
      return Optional.empty();
    }
    // Another process came between the two steps, and is removing the file.
    ticket.close();
    throw new NoSuchFileException(file.toString());
  }

  /** The folder is part of it, so that a ticket that was copied elsewhere claims nothing there. */
  private static String ownPrefixIn(java.nio.file.Path folder) throws IOException {
    return UUID.nameUUIDFromBytes((THIS_PROCESS + ":" + folder.toRealPath()).getBytes(UTF_8)) + ".";
  }

  @Override
  public Path file() {
    return new Path(file.toUri());
  }

  @Override
  public Owner ownerOf(FileStatus other, FileStatus own) throws IOException {
    java.nio.file.Path theirs = java.nio.file.Path.of(other.getPath().toUri().getPath());
    try {
      // Opening and closing a file would drop this process's own lock on it.
      if (other.getPath().getName().startsWith(ownPrefixIn(requireNonNull(theirs.getParent())))) {
        return Owner.ALIVE;
      }
      try (FileChannel probe = FileChannel.open(theirs, StandardOpenOption.READ)) {
        if (probe.tryLock(0, Long.MAX_VALUE, true) == null) {
          return Owner.ALIVE;
        }
        // While the probe's lock lasts, an owner who is only slow cannot take its own.
        Files.deleteIfExists(theirs);
        return Owner.DEAD;
      }
    } catch (NoSuchFileException returned) {
      return Owner.DEAD;
    } catch (OverlappingFileLockException anotherThreadIsProbing) {
      return Owner.SILENT;
    }
  }

  @Override
  public boolean stillHolds() {
    return Files.exists(file);
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      Files.deleteIfExists(file);
    }
  }
}
