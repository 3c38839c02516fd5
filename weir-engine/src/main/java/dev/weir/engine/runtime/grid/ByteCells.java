package dev.weir.engine.runtime.grid;

import java.util.Arrays;

/**
 * One row as places in sound UTF-8, which is padded for {@link ByteWords}. Usual values are read
 * from here, and {@link Cells} decodes the row only for one that is not.
 */
public final class ByteCells {
  private static final int FIRST_CAPACITY = 16;

  private byte[] bytes = new byte[0];
  private int[] bounds = new int[2 * FIRST_CAPACITY];
  private boolean[] quoted = new boolean[FIRST_CAPACITY];
  private int count;

  public void startIn(byte[] text) {
    bytes = text;
    count = 0;
  }

  public void add(int from, int to, boolean inQuotes) {
    if (count == quoted.length) {
      bounds = Arrays.copyOf(bounds, 2 * bounds.length);
      quoted = Arrays.copyOf(quoted, 2 * quoted.length);
    }
    bounds[2 * count] = from;
    bounds[2 * count + 1] = to;
    quoted[count++] = inQuotes;
  }

  public void shorten(int place, int to) {
    bounds[2 * place + 1] = to;
  }

  byte[] bytes() {
    return bytes;
  }

  public int count() {
    return count;
  }

  public int start(int place) {
    return bounds[2 * place];
  }

  public int end(int place) {
    return bounds[2 * place + 1];
  }

  public boolean isQuoted(int place) {
    return quoted[place];
  }

  boolean isEmpty(int place) {
    return start(place) == end(place);
  }

  /** Tells whether a cell starts with something that is surely no blank. */
  boolean startsFilled(int place) {
    byte first = bytes[start(place)];
    return !isEmpty(place) && first != ' ' && first != '\t' && first != (byte) 0xC2;
  }

  boolean holds(int place, byte[] value) {
    return end(place) - start(place) == value.length
        && Arrays.equals(bytes, start(place), end(place), value, 0, value.length);
  }
}
