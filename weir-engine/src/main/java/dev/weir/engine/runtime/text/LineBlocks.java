package dev.weir.engine.runtime.text;

import com.google.common.math.LongMath;
import dev.weir.engine.runtime.bytes.ByteWords;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Cuts a stream of bytes into blocks of whole lines, which are ended and padded for {@link
 * ByteWords}.
 */
public final class LineBlocks {
  private static final int BLOCK_BYTES = 128 << 10;

  private final InputStream in;
  private byte[] buffer = new byte[BLOCK_BYTES + ByteWords.PADDING];
  private int filled;
  private int length;
  private long startsLeft;

  private final long firstOffset;

  /**
   * Takes the lines of an input's range: those that start after its first byte, up to and with the
   * one at its end.
   *
   * @param in the whole input, as {@link TextInput#openAsUtf8} gives it
   */
  public LineBlocks(InputStream in, TextInput range) throws IOException {
    long mark =
        in instanceof BOMInputStream marked && marked.hasBOM() ? marked.getBOM().length() : 0;
    long from = Math.max(range.start(), mark);
    in.skipNBytes(from - mark);
    this.in = in;
    this.startsLeft = LongMath.saturatedAdd(range.end() - from, 1);
    this.firstOffset = range.start() == 0 ? 0 : from + skipLine();
  }

  /** Returns where in the input the first line starts. */
  public long firstOffset() {
    return firstOffset;
  }

  /** Returns the array that the block starts, which holds until the next call. */
  public byte[] bytes() {
    return buffer;
  }

  public int length() {
    return length;
  }

  /** Moves to the next block, and tells whether there is one. */
  public boolean next() throws IOException {
    drop(length);
    length = 0;
    while (startsLeft > 0) {
      int capacity = buffer.length - ByteWords.PADDING;
      filled += in.readNBytes(buffer, filled, capacity - filled);
      buffer[filled] = '\n';
      length = filled < capacity ? filled : lastLineEnd();
      if (length > 0 || filled == 0) {
        length = startsLeft < length ? lineEndFrom((int) startsLeft - 1) : length;
        return length > 0;
      }
      buffer = Arrays.copyOf(buffer, Math.multiplyExact(capacity, 2) + ByteWords.PADDING);
    }
    return false;
  }

  /** Passes over the first line, and returns its length. */
  private int skipLine() throws IOException {
    int first = next() ? lineEndFrom(0) : 0;
    drop(first);
    length = 0;
    return first;
  }

  private void drop(int bytes) {
    System.arraycopy(buffer, bytes, buffer, 0, filled - bytes);
    filled -= bytes;
    startsLeft -= bytes;
  }

  /** A return in the last place may be half of a line's end, so it does not count. */
  private int lastLineEnd() {
    int end = filled;
    while (end > 0 && buffer[end - 1] != '\n' && (buffer[end - 1] != '\r' || end == filled)) {
      end--;
    }
    return end;
  }

  /** Returns where the line that holds a place ends, past its return or line feed. */
  public int lineEndFrom(int place) {
    for (int at = place; at < length - 1; at++) {
      if (buffer[at] == '\n' || (buffer[at] == '\r' && buffer[at + 1] != '\n')) {
        return at + 1;
      }
    }
    return length;
  }
}
