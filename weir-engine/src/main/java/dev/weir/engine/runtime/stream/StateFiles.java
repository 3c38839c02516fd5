package dev.weir.engine.runtime.stream;

import com.google.common.primitives.Longs;
import dev.weir.engine.runtime.rows.BlockWriter;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.streaming.checkpointing.CheckpointFileManager;

/**
 * The files of one partition's state, one for each batch. A file is a snapshot, or else the changes
 * since the batch before.
 *
 * <p>It starts with the format's version, the batch of the latest snapshot, and a CRC-32C of that
 * and its own batch. Then come blocks of records, each after its length and its CRC-32C, a length
 * of zero, and the sum of the lengths.
 */
final class StateFiles {
  private static final int VERSION = 1;
  private static final String SUFFIX = ".state";

  private final Path folder;
  private final CheckpointFileManager files;

  StateFiles(String folder, Configuration hadoop) {
    this.folder = new Path(folder);
    this.files = CheckpointFileManager.create(this.folder, hadoop);
  }

  private Path fileOf(long batch) {
    return new Path(folder, batch + SUFFIX);
  }

  /** Returns the batch of the snapshot that a batch's state builds on. */
  long snapshotOf(long batch) {
    try (DataInputStream in = files.open(fileOf(batch))) {
      return readHead(in, batch);
    } catch (IOException failure) {
      throw unreadable(batch, failure);
    }
  }

  private static long readHead(DataInputStream in, long batch) throws IOException {
    int version = in.readInt();
    long snapshot = in.readLong();
    if (version != VERSION || in.readInt() != checksumOf(batch, snapshot)) {
      throw new StreamCorruptedException();
    }
    return snapshot;
  }

  private static int checksumOf(long batch, long snapshot) {
    return checksumOf(ByteBuffer.allocate(2 * Long.BYTES).putLong(batch).putLong(snapshot).array());
  }

  /** Returns the size of the blocks. */
  long read(long batch, Consumer<byte[]> blocks) {
    long bytes = 0;
    try (DataInputStream in = files.open(fileOf(batch))) {
      readHead(in, batch);
      for (int length = in.readInt(); length != 0; length = in.readInt()) {
        int checksum = in.readInt();
        byte[] block = in.readNBytes(Math.max(0, length));
        if (block.length != length || checksumOf(block) != checksum) {
          throw new StreamCorruptedException();
        }
        blocks.accept(block);
        bytes += length;
      }
      if (in.readLong() != bytes) {
        throw new StreamCorruptedException();
      }
      return bytes;
    } catch (IOException failure) {
      throw unreadable(batch, failure);
    }
  }

  private RuntimeException unreadable(long batch, IOException failure) {
    boolean missing = failure instanceof FileNotFoundException;
    if (missing || failure instanceof EOFException || failure instanceof StreamCorruptedException) {
      return missing
          ? StreamException.missing(fileOf(batch))
          : StreamException.damaged(fileOf(batch));
    }
    return new UncheckedIOException(failure);
  }

  private static int checksumOf(byte[] block) {
    CRC32C checksum = new CRC32C();
    checksum.update(block);
    return (int) checksum.getValue();
  }

  /** Writes a batch's file, all or nothing, and returns the size of its blocks. */
  long write(long batch, long snapshot, Iterator<UnsafeRow> records) throws IOException {
    if (snapshot == batch) {
      files.mkdirs(folder);
    }
    // Some file systems would keep an earlier attempt's file, whose state is not the one in memory.
    files.delete(fileOf(batch));
    CheckpointFileManager.CancellableFSDataOutputStream out =
        files.createAtomic(fileOf(batch), true);
    try {
      out.writeInt(VERSION);
      out.writeLong(snapshot);
      out.writeInt(checksumOf(batch, snapshot));
      long bytes = 0;
      BlockWriter writer = new BlockWriter((byte) 0);
      while (records.hasNext()) {
        writer.add(records.next());
        if (writer.isFull() || !records.hasNext()) {
          byte[] block = writer.take();
          out.writeInt(block.length);
          out.writeInt(checksumOf(block));
          out.write(block);
          bytes += block.length;
        }
      }
      out.writeInt(0);
      out.writeLong(bytes);
      out.close();
      return bytes;
    } finally {
      out.cancel();
    }
  }

  /** Also removes what a killed process left half written. */
  void deleteBefore(long batch) {
    for (FileStatus file : files.list(folder)) {
      Long number =
          Longs.tryParse(
              StringUtils.substringBefore(
                  StringUtils.stripStart(file.getPath().getName(), "."), SUFFIX));
      if (number != null && number < batch) {
        files.delete(file.getPath());
      }
    }
  }
}
