package dev.weir.engine.runtime.text;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;

/**
 * Turns CRLF into LF, in text whose first line ends in CRLF. The CSV parser takes its line ending
 * from the first line, and would then read past a lone LF.
 */
final class CrLfFolding extends Reader {
  private final BufferedReader text;
  private boolean sawLineBreak;
  private boolean folds;

  CrLfFolding(BufferedReader text) {
    this.text = text;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = text.read(buffer, offset, length);
    if (count <= 0 || (sawLineBreak && !folds)) {
      return count;
    }
    int end = offset + count;
    int kept = offset;
    for (int index = offset; index < end; index++) {
      char character = buffer[index];
      boolean pair = character == '\r' && (index + 1 < end ? buffer[index + 1] : peek()) == '\n';
      if (!sawLineBreak && (character == '\r' || character == '\n')) {
        sawLineBreak = true;
        folds = pair;
      }
      if (!(pair && folds)) {
        buffer[kept++] = character;
      }
    }
    return kept > offset ? kept - offset : read(buffer, offset, length);
  }

  private int peek() throws IOException {
    text.mark(1);
    int next = text.read();
    text.reset();
    return next;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
