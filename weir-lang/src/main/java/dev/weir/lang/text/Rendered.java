package dev.weir.lang.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;

/** Text with its variables filled in, which still knows where each character came from. */
public final class Rendered {
  private record Origin(Position position, boolean verbatim) {}

  private final String text;
  private final Position position;
  private final NavigableMap<Integer, Origin> origins;

  /** Where the parts that are not known would stand. */
  private final List<Integer> gaps;

  private Rendered(Builder builder) {
    this.text = builder.text.toString();
    this.position = builder.position;
    this.origins = new TreeMap<>(builder.origins);
    this.gaps = List.copyOf(builder.gaps);
  }

  public String text() {
    return text;
  }

  /** Returns the place where the script uses this text. */
  public Position position() {
    return position;
  }

  /** Returns false if part of the text is missing because only running the script can tell it. */
  public boolean isKnown() {
    return gaps.isEmpty();
  }

  /** Returns the text with a word in the place of each part that is not known. */
  public String withStandIns(String word) {
    StringBuilder whole = new StringBuilder(text);
    for (int index = gaps.size() - 1; index >= 0; index--) {
      whole.insert(gaps.get(index), word);
    }
    return whole.toString();
  }

  /** Returns where a character was written or, if it was computed, the place that computed it. */
  public Position positionOf(int index) {
    int inside = Math.min(index, text.length());
    Map.Entry<Integer, Origin> entry = origins.floorEntry(inside);
    if (entry == null) {
      return position;
    }
    Origin origin = entry.getValue();
    return origin.verbatim ? origin.position.plus(inside - entry.getKey()) : origin.position;
  }

  /** Returns the place of the first visible character in a line of this text, counted from 1. */
  public Position positionOfLine(int line) {
    int index = line <= 1 ? 0 : StringUtils.ordinalIndexOf(text, "\n", line - 1) + 1;
    while (index < text.length() && (text.charAt(index) == ' ' || text.charAt(index) == '\t')) {
      index++;
    }
    return positionOf(index);
  }

  public Rendered part(int start, int end) {
    return new Builder(positionOf(start)).part(this, start, end).build();
  }

  @Override
  public String toString() {
    return text;
  }

  /** Joins pieces of text, keeping their origins. */
  public static final class Builder {
    private final StringBuilder text = new StringBuilder();
    private final NavigableMap<Integer, Origin> origins = new TreeMap<>();
    private final Position position;
    private final List<Integer> gaps = new ArrayList<>();

    public Builder(Position position) {
      this.position = position;
    }

    public Builder written(Span span) {
      origins.put(text.length(), new Origin(span.position(), true));
      text.append(span.source().content(), span.start(), span.end());
      return this;
    }

    public Builder computed(String value, Position origin) {
      origins.put(text.length(), new Origin(origin, false));
      text.append(value);
      return this;
    }

    /** Adds the characters from {@code start} up to {@code end} of another text. */
    public Builder part(Rendered other, int start, int end) {
      int shift = text.length() - start;
      Map.Entry<Integer, Origin> first = other.origins.floorEntry(start);
      origins.put(
          text.length(),
          new Origin(other.positionOf(start), first != null && first.getValue().verbatim));
      other
          .origins
          .subMap(start, false, end, false)
          .forEach((index, origin) -> origins.put(index + shift, origin));
      text.append(other.text, start, end);
      return this;
    }

    public Builder unknown() {
      gaps.add(text.length());
      return this;
    }

    public int length() {
      return text.length();
    }

    public Rendered build() {
      return new Rendered(this);
    }
  }
}
