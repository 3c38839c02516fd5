package dev.weir.engine.runtime.rows;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/** Copies of a few hundred rows, side by side in one array that is used again and again. */
public final class RowBatch {
  public static final int MOST_ROWS = 256;
  private static final int MOST_WORDS = 1 << 17;

  private final UnsafeRow[] rows = new UnsafeRow[MOST_ROWS];
  private long[] words = new long[MOST_ROWS];
  private int used;
  private int size;

  public RowBatch(int columns) {
    Arrays.setAll(rows, row -> new UnsafeRow(columns));
  }

  public int size() {
    return size;
  }

  /**
   * Returns an array whose first {@link #size} rows count. They hold until the batch is cleared.
   */
  public UnsafeRow[] rows() {
    return rows;
  }

  public boolean isFull() {
    return size == MOST_ROWS || used > MOST_WORDS;
  }

  public void clear() {
    size = 0;
    used = 0;
  }

  public void add(UnsafeRow row) {
    int length = row.getSizeInBytes() / Long.BYTES;
    int start = place(length);
    Object base = row.getBaseObject();
    long offset = row.getBaseOffset();
    for (int word = 0; word < length; word++) {
      words[start + word] = Platform.getLong(base, offset + (long) Long.BYTES * word);
    }
  }

  void add(long[] row, int length) {
    int start = place(length);
    System.arraycopy(row, 0, words, start, length);
  }

  /** The rows so far keep pointing into the old array, so a larger one needs no copying. */
  private int place(int length) {
    if (used + length > words.length) {
      words = new long[2 * (used + length)];
    }
    rows[size++].pointTo(
        words, Platform.LONG_ARRAY_OFFSET + (long) Long.BYTES * used, Long.BYTES * length);
    used += length;
    return used - length;
  }
}
