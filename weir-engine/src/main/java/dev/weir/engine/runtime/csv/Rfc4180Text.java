package dev.weir.engine.runtime.csv;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;

/**
 * Rewrites the two things that the parser lacks: quotes behind an escape, and unusual line ends.
 */
final class Rfc4180Text extends Reader {
  private static final int NOTHING = -1;

  private final BufferedReader text;
  private final Dialect dialect;
  private int pending = NOTHING;
  private boolean atLineStart = true;
  private boolean mayOpenQuote = true;
  private boolean quoted;
  private boolean inComment;

  Rfc4180Text(BufferedReader text, Dialect dialect) {
    this.text = text;
    this.dialect = dialect;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    for (int count = 0; count < length; count++) {
      int next = pending != NOTHING ? takePending() : quoted ? nextInQuotes() : nextOutside();
      if (next < 0) {
        return count == 0 ? -1 : count;
      }
      buffer[offset + count] = (char) next;
    }
    return length;
  }

  private int takePending() {
    int next = pending;
    pending = NOTHING;
    return next;
  }

  private int nextInQuotes() throws IOException {
    int next = text.read();
    if (next == dialect.escape() && skip(String.valueOf(dialect.quote()))) {
      pending = dialect.quote();
      return dialect.quote();
    }
    if (next == dialect.quote()) {
      quoted = false;
      mayOpenQuote = true;
    } else if (next == dialect.escape()) {
      skip(String.valueOf(dialect.escape()));
    }
    return next;
  }

  private int nextOutside() throws IOException {
    int next = !dialect.lineEnd().isEmpty() && skip(dialect.lineEnd()) ? '\n' : text.read();
    boolean endsLine = next == '\n' || next == '\r';
    inComment = !endsLine && (inComment || (atLineStart && next == dialect.comment()));
    quoted = mayOpenQuote && !inComment && next == dialect.quote();
    mayOpenQuote =
        endsLine
            || next == dialect.separator().charAt(dialect.separator().length() - 1)
            || (mayOpenQuote && next == ' ' && (dialect.trimsLeading() || dialect.trimsTrailing()));
    atLineStart = endsLine;
    return next;
  }

  private boolean skip(String expected) throws IOException {
    text.mark(expected.length());
    for (int index = 0; index < expected.length(); index++) {
      if (text.read() != expected.charAt(index)) {
        text.reset();
        return false;
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
