package dev.weir.lang.text;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** A script's text and its name in messages. */
public final class Source {
  private final String name;
  private final String content;
  private final int[] lineStarts;
  private final Optional<CallSite> site;
  private final Optional<Rendered> madeFrom;

  /** Drops a byte order mark and reads every kind of line ending as a line feed. */
  public Source(String name, String text) {
    this(name, plain(text), Optional.empty(), Optional.empty());
  }

  private Source(
      String name, String content, Optional<CallSite> site, Optional<Rendered> madeFrom) {
    this.name = name;
    this.content = content;
    this.site = site;
    this.madeFrom = madeFrom;
    this.lineStarts =
        IntStream.rangeClosed(0, content.length())
            .filter(offset -> offset == 0 || content.charAt(offset - 1) == '\n')
            .toArray();
  }

  /** Returns the text of an include. */
  public static Source included(String name, String text, CallSite site) {
    return new Source(name, plain(text), Optional.of(site), Optional.empty());
  }

  /** Returns a macro's expansion, whose places are reported where they were written. */
  public static Source madeFrom(Rendered text, CallSite site) {
    String name = text.position().source().name;
    return new Source(name, text.text(), Optional.of(site), Optional.of(text));
  }

  Optional<Rendered> madeFrom() {
    return madeFrom;
  }

  private static String plain(String text) {
    return text.substring(text.startsWith("\uFEFF") ? 1 : 0).replaceAll("\r\n?", "\n");
  }

  Optional<CallSite> site() {
    return site;
  }

  public Span whole() {
    return span(0, content.length());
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
