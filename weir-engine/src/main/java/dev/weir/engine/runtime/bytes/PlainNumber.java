package dev.weir.engine.runtime.bytes;

import com.fasterxml.jackson.core.io.NumberInput;
import com.google.common.math.LongMath;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;

/**
 * Reads the usual number: digits, with at most a minus and a decimal mark. One object serves many
 * values.
 */
public final class PlainNumber {
  private static final int MOST_DIGITS = 19;

  /** Up to here the digits and the power of ten are exact doubles, so one division is right. */
  private static final int DIGITS_OF_ANY_DOUBLE = 15;

  private static final long[] POWERS =
      IntStream.range(0, MOST_DIGITS).mapToLong(power -> LongMath.pow(10, power)).toArray();

  private final char[] characters = new char[MOST_DIGITS + 1];
  private byte[] text = new byte[0];
  private int first;
  private boolean negative;
  private int wholeDigits;
  private int scale;

  /**
   * Returns where the number ends, or -1 if none starts here. Its value is worked out only when it
   * is asked for, which inference seldom does.
   *
   * @param bytes padded for {@link ByteWords}
   */
  public int read(byte[] bytes, int from, int limit, char mark) {
    text = bytes;
    negative = bytes[from] == '-';
    first = negative ? from + 1 : from;
    int point = Math.min(ByteWords.endOfDigits(bytes, first), limit);
    wholeDigits = point - first;
    if (point == limit || bytes[point] != mark) {
      scale = 0;
      return wholeDigits > 0 ? point : -1;
    }
    int end = Math.min(ByteWords.endOfDigits(bytes, point + 1), limit);
    scale = end - point - 1;
    return wholeDigits > 0 && scale > 0 ? end : -1;
  }

  private long digits() {
    long whole = followedBy(0, first, wholeDigits);
    return scale == 0 ? whole : followedBy(whole, first + wholeDigits + 1, scale);
  }

  private long followedBy(long earlier, int from, int count) {
    return count <= Long.BYTES
        ? earlier * POWERS[count]
            + valueOfEight(ByteWords.at(text, from) << (Long.SIZE - count * Byte.SIZE))
        : followedBy(
            earlier * POWERS[Long.BYTES] + valueOfEight(ByteWords.at(text, from)),
            from + Long.BYTES,
            count - Long.BYTES);
  }

  /** Joins neighbouring digits into pairs, the pairs into fours, and those into one. */
  private static long valueOfEight(long word) {
    long ones = word & 0x0F0F0F0F0F0F0F0FL;
    long pairs = (ones * 10 + (ones >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }

  public int wholeDigits() {
    return wholeDigits;
  }

  public int scale() {
    return scale;
  }

  public boolean startsWithZero() {
    return text[first] == '0';
  }

  public boolean hasLeadingZero() {
    return wholeDigits > 1 && startsWithZero();
  }

  public boolean isNegativeZero() {
    return negative && digits() == 0;
  }

  /** Tells whether {@link #unscaled} holds all the digits. */
  public boolean fitsLong() {
    return wholeDigits + scale < MOST_DIGITS
        || (wholeDigits + scale == MOST_DIGITS && digits() >= 0);
  }

  public long unscaled() {
    return negative ? -digits() : digits();
  }

  /** Tells whether a double lies clearly within half of the last digit. */
  public boolean isNearDouble() {
    double power = (double) POWERS[scale];
    long digits = digits();
    double guess = (double) digits / power;
    return Math.abs(excessOf(guess - excessOf(guess, power, digits) / power, power, digits))
        < 0.499;
  }

  /** Returns by how many units of the last digit a double is too large. */
  private static double excessOf(double near, double power, long digits) {
    double product = near * power;
    long whole = (long) product;
    return (double) (whole - digits) + (product - (double) whole) + Math.fma(near, power, -product);
  }

  /** Puts the number into a row, or returns false if the type would not simply hold it. */
  public boolean put(DataType type, InternalRow row, int ordinal) {
    if (!fitsLong()) {
      return false;
    }
    if (type instanceof DoubleType) {
      double value =
          wholeDigits + scale <= DIGITS_OF_ANY_DOUBLE
              ? (double) digits() / (double) POWERS[scale]
              : longDouble();
      row.setDouble(ordinal, negative ? -value : value);
      return true;
    }
    return type instanceof DecimalType decimal
        ? putDecimal(decimal, row, ordinal)
        : scale == 0 && putWhole(unscaled(), type, row, ordinal);
  }

  private double longDouble() {
    int length = wholeDigits + (scale == 0 ? 0 : 1 + scale);
    for (int at = 0; at < length; at++) {
      characters[at] = at == wholeDigits ? '.' : (char) text[first + at];
    }
    return NumberInput.parseDouble(characters, 0, length, true);
  }

  private boolean putDecimal(DecimalType type, InternalRow row, int ordinal) {
    if (scale > type.scale()
        || wholeDigits > type.precision() - type.scale()
        || wholeDigits + type.scale() > Decimal.MAX_LONG_DIGITS()) {
      return false;
    }
    row.update(
        ordinal,
        Decimal.createUnsafe(
            unscaled() * POWERS[type.scale() - scale], type.precision(), type.scale()));
    return true;
  }

  /** Returns false unless the type is one of whole numbers, and wide enough. */
  @SuppressWarnings("IfChainToSwitch") // For each value, and a switch on types is a slower call.
  public static boolean putWhole(long value, DataType type, InternalRow row, int ordinal) {
    if (type instanceof LongType) {
      row.setLong(ordinal, value);
    } else if (type instanceof IntegerType && value == (int) value) {
      row.setInt(ordinal, (int) value);
    } else if (type instanceof ShortType && value == (short) value) {
      row.setShort(ordinal, (short) value);
    } else if (type instanceof ByteType && value == (byte) value) {
      row.setByte(ordinal, (byte) value);
    } else {
      return false;
    }
    return true;
  }
}
