package dev.weir.engine.runtime.csv;
import java.util.Arrays;
import java.util.BitSet;
import java.io.ByteArrayInputStream;
import dev.weir.engine.runtime.grid.ByteCells;
import dev.weir.engine.runtime.bytes.ByteWords;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;

import dev.weir.engine.runtime.grid.Cells;

/**
 * Splits UTF-8 into records without decoding it. This fast path refuses nothing and explains
 * nothing: at a broken quote, a bad byte or a huge record it stops, and leaves the {@link #rest} to
 * {@link CsvRecords}.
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
    buffer[0] = '\n';
  }

  /** Fills in the next record, or returns false at the end or at one that is declined. */
  boolean next(Cells into) throws IOException {
    int end = next < filled ? split() : DECLINED;
    // A record that touches the buffer's end may go on, if only with the LF after a CR.
    while ((end < 0 || end >= filled) && refill()) {
      end = next < filled ? split() : DECLINED;
    }
    if (end < 0 || (end >= filled && !ended)) {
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
    return true;
  }

  /** Returns where the next record ends. */
  private int split() {
    byte[] bytes = buffer;
    cells.startIn(bytes);
    toRewrite.clear();
    breaksInQuotes = 0;
    int at = next;
    while (true) {
      at = bytes[at] == quote ? quotedField(bytes, at + 1) : plainField(bytes, at);
      if (at < 0) {
        return DECLINED;
      }
      byte following = bytes[at++];
      if (following == '\r') {
        return bytes[at] == '\n' ? at + 1 : at;
      }
      if (following != separator) {
        return following == '\n' ? at : DECLINED;
      }
    }
  }

  private int plainField(byte[] bytes, int from) {
    int at = ByteWords.find(bytes, from, separators, separators);
    while (bytes[at] != separator && bytes[at] != '\n' && bytes[at] != '\r' && bytes[at] >= 0) {
      at = ByteWords.find(bytes, at + 1, separators, separators);
    }
    cells.add(from, at, false);
    return at;
  }

  private int quotedField(byte[] bytes, int from) {
    for (int at = from; ; at++) {
      at = ByteWords.find(bytes, at, quotes, quotes);
      byte found = bytes[at];
      if (found < 0 || at >= filled) {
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
      int mark = ByteWords.find(buffer, at, quotes, quotes);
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
