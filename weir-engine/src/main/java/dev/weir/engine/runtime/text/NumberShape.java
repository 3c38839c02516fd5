package dev.weir.engine.runtime.text;

import dev.weir.engine.runtime.TextNumbers;
import dev.weir.engine.runtime.bytes.PlainNumber;
import java.io.Serializable;
import java.math.BigDecimal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** What a column's numbers need, so that its inferred type holds every digit of each. */
public final class NumberShape implements Serializable {
  private static final int DIGITS_OF_ANY_INT = 9;
  private static final int DIGITS_ALWAYS_EXACT = 15;
  private static final int MOST_DECIMAL_DIGITS = 38;
  private static final long BEYOND_DIGITS_OF_A_DOUBLE = 100_000_000_000_000_000L;

  private int wholeDigits;
  private int fractionDigits;
  private boolean hasFraction;
  private boolean beyondInt;
  private boolean beyondLong;
  private boolean beyondDouble;
  private boolean needsDouble;

  /**
   * Notes a number, and returns false for other text. A leading zero or plus sign makes a code, not
   * a number.
   */
  public boolean add(char[] text, int offset, int length) {
    int end = offset + length;
    int first = length > 0 && text[offset] == '-' ? offset + 1 : offset;
    int point = skipDigits(text, first, end);
    int whole = point - first;
    int fractionEnd = point < end && text[point] == '.' ? skipDigits(text, point + 1, end) : point;
    int fraction = Math.max(0, fractionEnd - point - 1);
    if (whole + fraction == 0
        || (whole > 1 && text[first] == '0')
        || (fractionEnd < end && Character.toLowerCase(text[fractionEnd]) != 'e')) {
      return false;
    }
    if (fractionEnd == end
        && whole + fraction <= (point == end ? DIGITS_OF_ANY_INT : DIGITS_ALWAYS_EXACT)) {
      note(whole, fraction, point < end);
      return true;
    }
    try {
      addLong(new BigDecimal(text, offset, length), point < end);
      return true;
    } catch (NumberFormatException malformedExponent) {
      return false;
    }
  }

  /** Notes a number if it is plain what it needs, and otherwise returns false. */
  public boolean add(PlainNumber number) {
    int whole = number.wholeDigits();
    int scale = number.scale();
    if (number.hasLeadingZero()) {
      return false;
    }
    if (whole + scale > DIGITS_ALWAYS_EXACT) {
      if (!number.fitsLong() || !(beyondDouble || settlesDouble(number))) {
        return false;
      }
      whole = number.startsWithZero() ? 0 : whole;
    }
    if (whole > DIGITS_OF_ANY_INT && scale == 0 && !beyondInt) {
      beyondInt = number.unscaled() != (int) number.unscaled();
    }
    note(whole, scale, scale > 0);
    return true;
  }

  private boolean settlesDouble(PlainNumber number) {
    long unscaled = number.unscaled();
    beyondDouble = number.scale() == 0 && (long) (double) unscaled != unscaled;
    return beyondDouble
        || (Math.abs(unscaled) < BEYOND_DIGITS_OF_A_DOUBLE && number.isNearDouble());
  }

  private void addLong(BigDecimal number, boolean fractional) {
    note(number.precision() - number.scale(), number.scale(), fractional);
    if (!fractional) {
      int bits = number.unscaledValue().bitLength();
      beyondInt |= bits >= Integer.SIZE;
      beyondLong |= bits >= Long.SIZE;
    }
    beyondDouble =
        beyondDouble
            || ((fractional || number.precision() > DIGITS_ALWAYS_EXACT)
                && !TextNumbers.fitsDouble(number));
  }

  /** Notes a NaN or an infinity. */
  public void addSpecial() {
    hasFraction = true;
    needsDouble = true;
  }

  private void note(int whole, int fraction, boolean fractional) {
    wholeDigits = Math.max(wholeDigits, whole);
    fractionDigits = Math.max(fractionDigits, fraction);
    hasFraction |= fractional;
  }

  private static int skipDigits(char[] text, int from, int end) {
    int at = from;
    while (at < end && text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    return at;
  }

  public boolean isEmpty() {
    return wholeDigits == 0 && !hasFraction;
  }

  public void merge(NumberShape other) {
    note(other.wholeDigits, other.fractionDigits, other.hasFraction);
    beyondInt |= other.beyondInt;
    beyondLong |= other.beyondLong;
    beyondDouble |= other.beyondDouble;
    needsDouble |= other.needsDouble;
  }

  public DataType type(DataType smallestWhole, boolean prefersDecimal) {
    if (!hasFraction && !beyondLong) {
      return beyondInt ? DataTypes.LongType : smallestWhole;
    }
    long digits = (long) wholeDigits + fractionDigits;
    boolean fitsDecimal = digits <= MOST_DECIMAL_DIGITS && !needsDouble;
    if (hasFraction && !beyondDouble && !(prefersDecimal && fitsDecimal)) {
      return DataTypes.DoubleType;
    }
    return fitsDecimal
        ? DataTypes.createDecimalType((int) digits, fractionDigits)
        : DataTypes.StringType;
  }
}
