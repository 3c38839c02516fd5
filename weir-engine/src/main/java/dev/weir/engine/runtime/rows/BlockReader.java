package dev.weir.engine.runtime.rows;

import com.google.common.collect.AbstractIterator;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** Unpacks what a {@link BlockWriter} packed. */
public final class BlockReader {
  private final RowBatch batch;
  private long[] previous = new long[0];
  private byte[] bytes = new byte[0];
  private int next;

  public BlockReader(int columns) {
    this.batch = new RowBatch(columns);
  }

  public static byte tagOf(byte[] block) {
    return block[0];
  }

  /** Hands on a block's rows, a batch at a time. */
  public void read(byte[] block, Consumer<RowBatch> consumer) {
    open(block);
    while (nextBatch()) {
      consumer.accept(batch);
    }
  }

  /** Returns the rows of these blocks. Each holds until the next is asked for. */
  public Iterator<UnsafeRow> rows(Iterator<byte[]> blocks) {
    return new AbstractIterator<>() {
      private int given;

      @Override
      protected @Nullable UnsafeRow computeNext() {
        while (given == batch.size()) {
          given = 0;
          if (!nextBatch()) {
            if (!blocks.hasNext()) {
              return endOfData();
            }
            open(blocks.next());
          }
        }
        return batch.rows()[given++];
      }
    };
  }

  private void open(byte[] block) {
    Arrays.fill(previous, 0);
    bytes = block;
    next = 1;
  }

  private boolean nextBatch() {
    batch.clear();
    byte[] in = bytes;
    int at = next;
    while (at < in.length - Long.BYTES && !batch.isFull()) {
      int length = 0;
      int shift = 0;
      do {
        length |= (in[at] & 0x7F) << shift;
        shift += 7;
      } while (in[at++] < 0);
      if (length > previous.length) {
        previous = Arrays.copyOf(previous, length);
      }
      long[] row = previous;
      for (int first = 0; first < length; first += Byte.SIZE) {
        for (int mask = in[at++] & 0xFF; mask != 0; mask &= mask - 1) {
          int count = in[at];
          long difference = Platform.getLong(in, Platform.BYTE_ARRAY_OFFSET + at + 1L);
          row[first + Integer.numberOfTrailingZeros(mask)] ^=
              difference & (-1L >>> (Long.SIZE - Byte.SIZE * count));
          at += count + 1;
        }
      }
      batch.add(row, length);
    }
    next = at;
    return batch.size() > 0;
  }
}
