package dev.weir.lang.text;

/** A stretch of a script as it was written, before any variable is filled in. */
public record Span(Source source, int start, int end) {
  public String text() {
    return source.content().substring(start, end);
  }

  public Position position() {
    return source.at(start);
  }

  /** Takes offsets from the start of this span. */
  public Span part(int from, int to) {
    return source.span(start + from, start + to);
  }

  public boolean contains(Position position) {
    return position.source().equals(source)
        && position.offset() >= start
        && position.offset() <= end;
  }

  @Override
  public String toString() {
    return text();
  }
}
