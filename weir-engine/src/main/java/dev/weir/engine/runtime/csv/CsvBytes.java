package dev.weir.engine.runtime.csv;

import dev.weir.engine.runtime.bytes.ByteWords;
import dev.weir.engine.runtime.grid.ByteCells;
import dev.weir.engine.runtime.grid.Cells;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Splits UTF-8 into records without decoding it. This fast path refuses nothing and explains
 * nothing: at a broken quote, a bad byte or a huge record it stops, and leaves the {@link #rest} to
 * {@link CsvRecords}.
 *
 * <p>Each buffer is searched for separators, quotes and line ends at once, so that finding a
 * field's end need not wait for the field before it.
 */
final class CsvBytes {
  private static final int FIRST_CAPACITY = 64 << 10;
  private static final int LONGEST_RECORD = 2 << 20;
  private static final int DECLINED = -1;

  private final InputStream in;
  private final char separator;
  private final char quote;
  private final long separators;
  private final long quotes;
  private final boolean foldsReturns;
  private final ByteCells cells = new ByteCells();
  private final BitSet toRewrite = new BitSet();
  private byte[] buffer = new byte[FIRST_CAPACITY + ByteWords.PADDING];
  private long[] marks = new long[0];
  private int sound;
  private int next;
  private int filled;
  private boolean ended;
  private long linesRead;
  private long line;
  private int breaksInQuotes;

  CsvBytes(InputStream in, Dialect dialect, boolean foldsReturns) {
    this.in = in;
    this.separator = dialect.separator().charAt(0);
    this.quote = dialect.quote();
    this.separators = ByteWords.of(separator);
    this.quotes = ByteWords.of(quote);
    this.foldsReturns = foldsReturns;
  }

  /** Fills in the next record, or returns false at the end or at one that is declined. */
  boolean next(Cells into) throws IOException {
    int end = next < filled ? split() : DECLINED;
    // A record that touches the buffer's end may go on, if only with the LF after a CR.
    while ((end < 0 || end >= filled) && refill()) {
      end = next < filled ? split() : DECLINED;
    }
    if (end < 0 || (end >= filled && !ended) || Math.min(end, filled) > sound) {
      return false;
    }
    for (int place = toRewrite.nextSetBit(0); place >= 0; place = toRewrite.nextSetBit(place + 1)) {
      rewrite(place);
    }
    line = linesRead + 1;
    linesRead += 1 + breaksInQuotes;
    next = Math.min(end, filled);
    into.standFor(cells);
    return true;
  }

  private boolean refill() throws IOException {
    int capacity = buffer.length - ByteWords.PADDING;
    if (ended || filled - next >= LONGEST_RECORD) {
      return false;
    }
    if (filled - next == capacity) {
      capacity *= 2;
      buffer = Arrays.copyOf(buffer, capacity + ByteWords.PADDING);
    }
    System.arraycopy(buffer, next, buffer, 0, filled - next);
    filled -= next;
    next = 0;
    filled += in.readNBytes(buffer, filled, capacity - filled);
    ended = filled < capacity;
    buffer[filled] = '\n';
    sound = ByteWords.soundLength(buffer, filled);
    int blocks = filled / Long.SIZE + 1;
    marks = marks.length < blocks ? new long[blocks] : marks;
    for (int block = 0; block < blocks; block++) {
      marks[block] = ByteWords.findAll(buffer, block * Long.SIZE, separators, quotes);
    }
    return true;
  }

  /** Returns where the next record ends. */
  private int split() {
    byte[] bytes = buffer;
    cells.startIn(bytes);
    toRewrite.clear();
    breaksInQuotes = 0;
    int start = next;
    int block = start / Long.SIZE;
    long ahead = marks[block] & (-1L << start);
    while (true) {
      while (ahead == 0) {
        ahead = marks[++block];
      }
      int at = block * Long.SIZE + Long.numberOfTrailingZeros(ahead);
      ahead &= ahead - 1;
      byte found = bytes[at];
      if (found == separator || found == '\n' || found == '\r') {
        cells.add(start, at, false);
      } else if (found == quote && at == start) {
        at = quotedField(bytes, at + 1);
        if (at < 0) {
          return DECLINED;
        }
        found = bytes[at];
        block = at / Long.SIZE;
        ahead = marks[block] & (-2L << at);
      } else {
        continue;
      }
      start = at + 1;
      if (found == '\r') {
        return bytes[start] == '\n' ? start + 1 : start;
      }
      if (found != separator) {
        return found == '\n' ? start : DECLINED;
      }
    }
  }

  private int nextMark(int from) {
    int block = from / Long.SIZE;
    long ahead = marks[block] & (-1L << from);
    while (ahead == 0) {
      ahead = marks[++block];
    }
    return block * Long.SIZE + Long.numberOfTrailingZeros(ahead);
  }

  /** Goes from inside the quotes to past the closing one. */
  private int quotedField(byte[] bytes, int from) {
    for (int at = from; ; at++) {
      at = nextMark(at);
      byte found = bytes[at];
      if (at >= filled) {
        return DECLINED;
      }
      if (found == quote && bytes[at + 1] != quote) {
        cells.add(from, at, true);
        return at + 1;
      }
      if (found == quote || (found == '\r' && foldsReturns)) {
        toRewrite.set(cells.count());
      }
      breaksInQuotes += found == '\r' || (found == '\n' && bytes[at - 1] != '\r') ? 1 : 0;
      at += found == quote ? 1 : 0;
    }
  }

  /** Halves doubled quotes and folds returns, in place. */
  private void rewrite(int place) {
    int end = cells.end(place);
    int kept = cells.start(place);
    int at = kept;
    while (at < end) {
      int mark = nextMark(at);
      System.arraycopy(buffer, at, buffer, kept, mark - at);
      kept += mark - at;
      at = mark;
      if (at < end) {
        byte found = buffer[at++];
        boolean folded = found == '\r' && foldsReturns;
        at += found == quote || (folded && buffer[at] == '\n') ? 1 : 0;
        buffer[kept++] = folded ? (byte) '\n' : found;
      }
    }
    cells.shorten(place, kept);
  }

  /** Returns the line on which the latest record starts, counted from the start of the text. */
  long line() {
    return line;
  }

  long linesRead() {
    return linesRead;
  }

  boolean isDone() {
    return ended && next == filled;
  }

  /** Returns the bytes that have not been given as records. */
  InputStream rest() {
    return new SequenceInputStream(new ByteArrayInputStream(buffer, next, filled - next), in);
  }
}
