package dev.weir.engine.runtime.rows;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/**
 * Packs rows into a block of bytes, for a shuffle or a checkpoint. Moving a block costs Spark no
 * more than moving one row.
 *
 * <p>A block is a tag byte and then its rows. A row is its length in words, as a varint, and the
 * words that differ from the row before: for every eight a byte that says which, and for each of
 * those a byte count and that many low bytes of the XOR. Most words repeat or differ little, so
 * this is both smaller and quicker than compressing whole rows.
 */
public final class BlockWriter {
  private static final int FULL_BYTES = 64 << 10;

  private byte[] bytes = new byte[256];
  private long[] previous = new long[0];
  private int used = 1;

  public BlockWriter(byte tag) {
    bytes[0] = tag;
  }

  public boolean isEmpty() {
    return used == 1;
  }

  public boolean isFull() {
    return used >= FULL_BYTES;
  }

  public void add(UnsafeRow row) {
    int length = row.getSizeInBytes() / Long.BYTES;
    makeRoom(length);
    byte[] out = bytes;
    long[] before = previous;
    int at = used;
    int rest = length;
    for (; rest >= 0x80; rest >>>= 7) {
      out[at++] = (byte) (rest | 0x80);
    }
    out[at++] = (byte) rest;
    Object base = row.getBaseObject();
    long offset = row.getBaseOffset();
    for (int first = 0; first < length; first += Byte.SIZE) {
      int maskAt = at++;
      int mask = 0;
      for (int word = first; word < Math.min(length, first + Byte.SIZE); word++) {
        long value = Platform.getLong(base, offset + (long) Long.BYTES * word);
        long difference = value ^ before[word];
        if (difference != 0) {
          before[word] = value;
          mask |= 1 << (word - first);
          int count = Long.BYTES - (Long.numberOfLeadingZeros(difference) >>> 3);
          out[at] = (byte) count;
          Platform.putLong(out, Platform.BYTE_ARRAY_OFFSET + at + 1L, difference);
          at += count + 1;
        }
      }
      out[maskAt] = (byte) mask;
    }
    used = at;
  }

  private void makeRoom(int words) {
    int most = Math.toIntExact(used + 10L * words + 2 * Long.BYTES);
    if (most > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(most, Math.min(2 * most, most + FULL_BYTES)));
    }
    if (words > previous.length) {
      previous = Arrays.copyOf(previous, words);
    }
  }

  /**
   * Returns the block, and starts another. It ends in a spare word, so that a reader can take whole
   * words.
   */
  public byte[] take() {
    Arrays.fill(bytes, used, used + Long.BYTES, (byte) 0);
    byte[] block = Arrays.copyOf(bytes, used + Long.BYTES);
    Arrays.fill(previous, 0);
    used = 1;
    return block;
  }
}
