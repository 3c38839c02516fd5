package dev.weir.lang.text;

/** A place in a script. Lines and columns count from 1. */
public record Position(Source source, int offset) {
  public int line() {
    return source.lineOf(offset);
  }

  public int column() {
    return source.content().codePointCount(source.line(line()).start(), offset) + 1;
  }

  public Position plus(int characters) {
    return source.at(offset + characters);
  }

  @Override
  public String toString() {
    return "%s, line %d, column %d".formatted(source.name(), line(), column());
  }
}
