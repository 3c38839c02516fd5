package dev.weir.engine.runtime.csv;

import dev.weir.engine.runtime.text.TextInput;
import java.io.IOException;
import java.io.InputStream;

/**
 * Finds where a record starts in the middle of a CSV file, without reading what lies before.
 *
 * <p>A line's start is either a record's start or inside a quoted field. Both guesses are followed
 * until one breaks the rules, or they agree on a record's start. The wrong one usually breaks at
 * the next quote, which it sees followed by text; in a file without quotes it breaks at the limit
 * on a field's length. In a well-formed file the answer is therefore exact, and never falls as the
 * offset rises, so that neighbouring ranges meet. In any other, the answers either fall somewhere,
 * which a range checks, or the first range that holds the fault starts on a true record and reports
 * it.
 */
final class RecordStarts {
  private static final long END = Long.MAX_VALUE;
  private static final long NOT_YET = -1;
  private static final int BUFFER_BYTES = 64 << 10;

  private enum State {
    OUTSIDE,
    QUOTED,
    AFTER_QUOTE,
    REFUTED
  }

  private final int separator;
  private final int quote;
  private final Guess outside = new Guess(State.OUTSIDE);
  private final Guess inside = new Guess(State.QUOTED);
  private long firstLine = NOT_YET;
  private int previous;

  private RecordStarts(Dialect dialect) {
    this.separator = dialect.separator().charAt(0);
    this.quote = dialect.quote();
  }

  /**
   * Returns the start of a record after an offset, or {@link Long#MAX_VALUE} for the file's end.
   */
  static long after(long offset, TextInput input, Dialect dialect) throws IOException {
    try (InputStream in = input.open()) {
      in.skipNBytes(offset);
      return new RecordStarts(dialect).find(in, offset);
    }
  }

  private long find(InputStream in, long offset) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    long position = offset;
    for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
      for (int at = 0; at < count; at++) {
        if (awaitsQuote()) {
          at = skipToQuote(buffer, at, count - 1);
        }
        long found = step(buffer[at], position + at);
        if (found != NOT_YET) {
          return found;
        }
      }
      position += count;
    }
    if (outside.state == State.QUOTED || outside.state == State.REFUTED) {
      return inside.firstStart == NOT_YET || inside.state == State.QUOTED ? END : inside.firstStart;
    }
    return inside.state == State.QUOTED && outside.firstStart != NOT_YET ? outside.firstStart : END;
  }

  private boolean awaitsQuote() {
    return outside.state == State.OUTSIDE
        && inside.state == State.QUOTED
        && outside.firstStart != NOT_YET;
  }

  private int skipToQuote(byte[] buffer, int from, int last) {
    int at = from;
    while (at < last && buffer[at] != quote) {
      at++;
    }
    previous = at > from ? buffer[at - 1] : previous;
    return at;
  }

  /** Takes one byte, and returns the answer once there is one. */
  private long step(int next, long position) {
    boolean startsLine = previous == '\n' || (previous == '\r' && next != '\n');
    boolean startsField = endsField(previous);
    previous = next;
    if (firstLine == NOT_YET) {
      if (!startsLine) {
        return NOT_YET;
      }
      firstLine = position;
      inside.opened = position;
    }
    if (startsLine && outside.state == State.OUTSIDE && inside.state == State.OUTSIDE) {
      return position;
    }
    outside.step(next, position, startsLine, startsField);
    inside.step(next, position, startsLine, startsField);
    if (outside.state == State.REFUTED) {
      return inside.state == State.REFUTED ? END : inside.firstStart;
    }
    return inside.state == State.REFUTED ? outside.firstStart : NOT_YET;
  }

  private boolean endsField(int character) {
    return character == separator || character == '\n' || character == '\r';
  }

  private final class Guess {
    private State state;
    private long firstStart = NOT_YET;
    private long opened;

    Guess(State state) {
      this.state = state;
    }

    void step(int next, long position, boolean startsLine, boolean startsField) {
      switch (state) {
        case OUTSIDE -> {
          firstStart = startsLine && firstStart == NOT_YET ? position : firstStart;
          state = next == quote && startsField ? State.QUOTED : State.OUTSIDE;
          opened = position;
        }
        case QUOTED ->
            state =
                position - opened > Dialect.LONGEST_FIELD
                    ? State.REFUTED
                    : next == quote ? State.AFTER_QUOTE : State.QUOTED;
        case AFTER_QUOTE ->
            state = next == quote ? State.QUOTED : endsField(next) ? State.OUTSIDE : State.REFUTED;
        default -> {}
      }
    }
  }
}
