package dev.weir.lang.text;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A script's text and its name in messages. */
public final class Source {
  private final String name;
  private final String content;
  private final int[] lineStarts;

  /** Drops a byte order mark and reads every kind of line ending as a line feed. */
  public Source(String name, String text) {
    this.name = name;
    this.content = text.substring(text.startsWith("\uFEFF") ? 1 : 0).replaceAll("\r\n?", "\n");
    this.lineStarts =
        IntStream.rangeClosed(0, content.length())
            .filter(offset -> offset == 0 || content.charAt(offset - 1) == '\n')
            .toArray();
  }

  public String name() {
    return name;
  }

  public String content() {
    return content;
  }

  public Position at(int offset) {
    return new Position(this, offset);
  }

  public Span span(int start, int end) {
    return new Span(this, start, end);
  }

  int lineOf(int offset) {
    int found = Arrays.binarySearch(lineStarts, offset);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** Returns a line, counted from 1, without its line feed. */
  public Span line(int number) {
    int end = number < lineStarts.length ? lineStarts[number] - 1 : content.length();
    return span(lineStarts[number - 1], end);
  }
}
