package dev.weir.engine.runtime.grid;

import dev.weir.engine.runtime.bytes.Utf8;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One row of a grid, as text in a buffer that the next row uses again. Only the cells that are
 * wanted keep their text; of the others, it is known only whether they are blank.
 */
public final class Cells {
  /** How a cell's text came about. */
  public enum Kind {
    /** There is no value. */
    ABSENT,
    /** Typed by someone, in any spelling. */
    WRITTEN,
    /** A workbook's number, date or truth value, in the standard spelling. */
    STORED,
    /** It fits no type, and its text says why. */
    UNREADABLE
  }

  private static final int FIRST_CAPACITY = 16;
  private static final char[] FILLER = {'?'};

  private char[] text = new char[FIRST_CAPACITY * FIRST_CAPACITY];
  private int[] ends = new int[FIRST_CAPACITY];
  private Kind[] kinds = new Kind[FIRST_CAPACITY];
  private boolean[] blank = new boolean[FIRST_CAPACITY];
  private boolean[] unwanted = new boolean[FIRST_CAPACITY];
  private int count;
  private int length;
  private int filled;
  private boolean deliberate;
  private @Nullable ByteCells bytes;
  private boolean undecoded;
  private char[] scratch = new char[0];

  public void clear() {
    count = 0;
    length = 0;
    filled = 0;
    deliberate = false;
    bytes = null;
    undecoded = false;
  }

  /** Takes a row whose text is decoded only if someone asks for it. */
  public void standFor(ByteCells row) {
    bytes = row;
    count = row.count();
    undecoded = true;
  }

  /** Returns the row's bytes, if it has them. */
  @Nullable ByteCells bytes() {
    return bytes;
  }

  private void decode() {
    if (undecoded && bytes != null) {
      decode(bytes);
    }
  }

  private void decode(ByteCells row) {
    clear();
    bytes = row;
    for (int place = 0; place < row.count(); place++) {
      int size = row.end(place) - row.start(place);
      if (place < unwanted.length && unwanted[place] && row.startsFilled(place)) {
        add(FILLER, 0, 1, Kind.WRITTEN);
      } else {
        scratch = size <= scratch.length ? scratch : new char[2 * size];
        add(
            scratch,
            0,
            Utf8.decode(row.bytes(), row.start(place), size, scratch),
            size > 0 || row.isQuoted(place) ? Kind.WRITTEN : Kind.ABSENT);
      }
      deliberate |= row.isQuoted(place);
    }
  }

  /** Stops keeping the text of a place, in the rows to come. */
  void ignore(int place) {
    while (place >= unwanted.length) {
      grow();
    }
    unwanted[place] = true;
  }

  public void add(char[] source, int offset, int size, Kind kind) {
    if (count == ends.length) {
      grow();
    }
    boolean isBlank = size == 0 || (isSpace(source[offset]) && allSpace(source, offset, size));
    if (!unwanted[count]) {
      if (length + size > text.length) {
        text = Arrays.copyOf(text, Math.max(length + size, 2 * text.length));
      }
      System.arraycopy(source, offset, text, length, size);
      length += size;
    }
    filled += isBlank ? 0 : 1;
    blank[count] = isBlank;
    kinds[count] = kind;
    ends[count++] = length;
  }

  public void add(String value, Kind kind) {
    add(value.toCharArray(), 0, value.length(), kind);
  }

  /** Adds absent cells until there are this many. */
  public void padTo(int width) {
    while (count < width) {
      add(text, 0, 0, Kind.ABSENT);
    }
  }

  /** Gives the row this width, as far as that takes no cell with a value away. */
  public void fitTo(int width) {
    decode();
    while (count > width && blank[count - 1]) {
      length = start(--count);
    }
    padTo(width);
  }

  /** Notes that the row was meant as one even if it is blank, as quotes show. */
  public void markDeliberate() {
    deliberate = true;
  }

  private void grow() {
    int capacity = 2 * ends.length;
    ends = Arrays.copyOf(ends, capacity);
    kinds = Arrays.copyOf(kinds, capacity);
    blank = Arrays.copyOf(blank, capacity);
    unwanted = Arrays.copyOf(unwanted, capacity);
  }

  /** Tells whether a character is one of the blanks that do not count round a value. */
  public static boolean isSpace(char character) {
    return character == ' ' || character == '\t' || character == '\u00A0';
  }

  private static boolean allSpace(char[] source, int offset, int size) {
    for (int at = offset; at < offset + size; at++) {
      if (!isSpace(source[at])) {
        return false;
      }
    }
    return true;
  }

  public int count() {
    return count;
  }

  /** Returns how many cells are not blank. */
  int filled() {
    decode();
    return filled;
  }

  /** Tells whether this is only a gap between rows. */
  public boolean isGap() {
    for (int place = 0; bytes != null && place < count; place++) {
      if (bytes.startsFilled(place)) {
        return false;
      }
    }
    return filled() == 0 && !deliberate;
  }

  boolean isBlank(int place) {
    if (place >= count) {
      return true;
    }
    if (bytes != null && (bytes.startsFilled(place) || bytes.isEmpty(place))) {
      return bytes.isEmpty(place);
    }
    decode();
    return blank[place];
  }

  Kind kind(int place) {
    decode();
    return place < count ? kinds[place] : Kind.ABSENT;
  }

  char[] text() {
    decode();
    return text;
  }

  int start(int place) {
    decode();
    return place == 0 ? 0 : ends[place - 1];
  }

  int end(int place) {
    decode();
    return ends[place];
  }

  /** Returns where a cell that is not blank starts, past the blanks before it. */
  int trimmedStart(int place) {
    int at = start(place);
    while (isSpace(text[at])) {
      at++;
    }
    return at;
  }

  int trimmedEnd(int place) {
    decode();
    int at = ends[place];
    while (isSpace(text[at - 1])) {
      at--;
    }
    return at;
  }

  boolean holds(int place, char[] value) {
    decode();
    return Arrays.equals(text, start(place), ends[place], value, 0, value.length);
  }

  String value(int place) {
    decode();
    return new String(text, start(place), ends[place] - start(place));
  }

  public List<String> values() {
    return IntStream.range(0, count).mapToObj(this::value).toList();
  }
}
