package dev.weir.lang.text;

/** A stretch of a script as it was written, before any variable is filled in. */
public record Span(Source source, int start, int end) {
  public String text() {
    return source.content().substring(start, end);
  }

  /** Returns the text or, in an expanded macro, that of its definition. */
  public String textAsWritten() {
    Position first = position().written();
    Position last = source.at(end).written();
    return first.source().equals(last.source()) && first.offset() < last.offset()
        ? first.source().span(first.offset(), last.offset()).text()
        : text();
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
