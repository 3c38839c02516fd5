package dev.weir.bench.streams;

import com.google.common.base.Splitter;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every engine's sink makes of its rows: their number and the sum of their hashes. A retracted
 * row is taken off again, so a changelog gives the checksum of its final table.
 */
public final class Checksum implements Serializable {
  private long rows;
  private long hashes;

  /** Returns a row's hash, given that of the columns before. The first column starts from 0. */
  public static long hash(long before, @Nullable Object value) {
    long bits;
    if (value instanceof Double fraction) {
      bits = Double.doubleToLongBits(fraction);
    } else if (value instanceof Long || value instanceof Integer) {
      bits = ((Number) value).longValue();
    } else {
      // Each engine has classes of its own for text and decimals.
      bits = String.valueOf(value).hashCode();
    }
    long mixed = (before + bits + 1) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }

  public void add(long rowHash) {
    rows++;
    hashes += rowHash;
  }

  public void retract(long rowHash) {
    rows--;
    hashes -= rowHash;
  }

  public void addAll(Checksum other) {
    rows += other.rows;
    hashes += other.hashes;
  }

  long rows() {
    return rows;
  }

  static Checksum parse(String text) {
    List<String> parts = Splitter.on(" rows, hash ").splitToList(text);
    Checksum checksum = new Checksum();
    checksum.rows = Long.parseLong(parts.get(0));
    checksum.hashes = Long.parseLong(parts.get(1));
    return checksum;
  }

  @Override
  public String toString() {
    return rows + " rows, hash " + hashes;
  }
}
