package dev.weir.engine.runtime.aggregate;

import com.google.common.collect.AbstractIterator;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.storage.TempLocalBlockId;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Sections of rows in a temporary file, compressed and encrypted as Spark's own spills are. */
final class SpillFile {
  private static final int END_OF_SECTION = -1;
  private static final int BUFFER_BYTES = 32 << 10;

  private final TempLocalBlockId block;
  private final File file;
  private final byte[] copyBuffer = new byte[4096];
  private @Nullable DataOutputStream out;
  private @Nullable DataInputStream in;
  private int unreadSections;

  SpillFile() {
    Tuple2<TempLocalBlockId, File> made =
        SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock();
    block = made._1();
    file = made._2();
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) finished -> delete());
  }

  void write(UnsafeRow row) {
    try {
      DataOutputStream stream = output();
      stream.writeInt(row.getSizeInBytes());
      row.writeToStream(stream, copyBuffer);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  void endSection() {
    try {
      output().writeInt(END_OF_SECTION);
      unreadSections++;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  void endWriting() {
    endSection();
    try {
      output().close();
      out = null;
      TaskContext.get().taskMetrics().incDiskBytesSpilled(file.length());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Returns a lazy reader of one section. Sections must be read in order, each to its end. */
  Iterator<UnsafeRow> nextSection(int columns) {
    return new AbstractIterator<>() {
      private final UnsafeRow row = new UnsafeRow(columns);
      private byte[] bytes = new byte[0];

      @Override
      protected @Nullable UnsafeRow computeNext() {
        try {
          int length = input().readInt();
          if (length == END_OF_SECTION) {
            if (--unreadSections == 0) {
              delete();
            }
            return endOfData();
          }
          bytes = bytes.length < length ? new byte[length] : bytes;
          input().readFully(bytes, 0, length);
          row.pointTo(bytes, length);
          return row;
        } catch (IOException failure) {
          throw new UncheckedIOException(failure);
        }
      }
    };
  }

  private DataOutputStream output() throws IOException {
    if (out == null) {
      OutputStream packed =
          SparkEnv.get().serializerManager().wrapStream(block, new FileOutputStream(file));
      out = new DataOutputStream(new BufferedOutputStream(packed, BUFFER_BYTES));
    }
    return out;
  }

  private DataInputStream input() throws IOException {
    if (in == null) {
      InputStream unpacked =
          SparkEnv.get()
              .serializerManager()
              .wrapStream(block, new BufferedInputStream(new FileInputStream(file)));
      in = new DataInputStream(new BufferedInputStream(unpacked, BUFFER_BYTES));
    }
    return in;
  }

  private void delete() {
    org.apache.commons.io.IOUtils.closeQuietly(out, in);
    out = null;
    in = null;
    org.apache.commons.io.FileUtils.deleteQuietly(file);
  }
}
