package dev.weir.engine.runtime.csv;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Queue;

/** A text without its last lines, which may be anything. Those that are left end in a line feed. */
final class WithoutLastLines extends Reader {
  private final BufferedReader text;
  private final int leftOut;
  private final Queue<String> ahead = new ArrayDeque<>();
  private String line = "";
  private int at;

  WithoutLastLines(BufferedReader text, int leftOut) {
    this.text = text;
    this.leftOut = leftOut;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    if (at == line.length()) {
      while (ahead.size() <= leftOut) {
        String next = text.readLine();
        if (next == null) {
          return -1;
        }
        ahead.add(next);
      }
      line = ahead.remove() + "\n";
      at = 0;
    }
    int count = Math.min(length, line.length() - at);
    line.getChars(at, at + count, buffer, offset);
    at += count;
    return count;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
