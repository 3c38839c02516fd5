package dev.weir.engine.runtime;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads text as the number it spells, exactly, for operators that mix the two. */
public final class TextNumbers implements Serializable {
  private static final int DIGITS_ALWAYS_EXACT = 15;
  private static final int DIGITS_OF_A_DOUBLE = 17;

  private final SqlPlace place;

  public TextNumbers(SqlPlace place) {
    this.place = place;
  }

  public static boolean isBlank(UTF8String text) {
    return text.trimAll().numBytes() == 0;
  }

  /** Tells whether the nearest double, rounded to as many digits, is this number again. */
  public static boolean fitsDouble(BigDecimal number) {
    double nearest = number.doubleValue();
    int digits = number.stripTrailingZeros().precision();
    if (Double.isInfinite(nearest) || digits > DIGITS_OF_A_DOUBLE) {
      return false;
    }
    // A whole number must be exact: ids differ in the last digit.
    MathContext shown =
        number.scale() == 0
            ? MathContext.UNLIMITED
            : new MathContext(digits, RoundingMode.HALF_EVEN);
    return new BigDecimal(nearest).round(shown).compareTo(number) == 0
        || (number.scale() != 0 && BigDecimal.valueOf(nearest).compareTo(number) == 0);
  }

  public BigDecimal exact(UTF8String text) {
    try {
      return new BigDecimal(text.toString().strip());
    } catch (NumberFormatException malformed) {
      throw new QueryException(
          place,
          isBlank(text)
              ? "blank text is not a number; is a variable or a field empty?"
              : "the text '%s' is used as a number, and is none"
                  .formatted(StringUtils.abbreviate(text.toString(), 80)));
    }
  }

  public int compare(UTF8String text, long number) {
    UTF8String.LongWrapper whole = new UTF8String.LongWrapper();
    return isWhole(text, whole)
        ? Long.compare(whole.value, number)
        : exact(text).compareTo(BigDecimal.valueOf(number));
  }

  public int compare(UTF8String text, double number) {
    return SQLOrderingUtil.compareDoubles(nearest(text), number);
  }

  public int compare(UTF8String text, float number) {
    return SQLOrderingUtil.compareFloats((float) nearest(text), number);
  }

  public int compare(UTF8String text, Decimal number) {
    return exact(text).compareTo(number.toJavaBigDecimal());
  }

  /** Returns the text as an operand of arithmetic, which is done in doubles. */
  public double operand(UTF8String text) {
    double value = nearest(text);
    if (text.numBytes() > DIGITS_ALWAYS_EXACT && !fitsDouble(exact(text))) {
      throw tooManyDigits(text);
    }
    return value;
  }

  public double operand(long number) {
    double value = (double) number;
    if ((long) value != number || number == Long.MAX_VALUE) {
      throw tooManyDigits(number);
    }
    return value;
  }

  private QueryException tooManyDigits(Object number) {
    return new QueryException(
        place,
        "arithmetic on text is done in doubles, which would round "
            + number
            + "; cast the text to bigint or decimal");
  }

  /** Returns the value of this type that equals the text, or null if there is none. */
  public @Nullable Object key(UTF8String text, DataType type) {
    if (isBlank(text)) {
      return null;
    }
    if (type instanceof DoubleType) {
      return nearest(text);
    }
    if (type instanceof FloatType) {
      return (float) nearest(text);
    }
    UTF8String.LongWrapper whole = new UTF8String.LongWrapper();
    if (type instanceof LongType && isWhole(text, whole)) {
      return whole.value;
    }
    BigDecimal exact = exact(text).stripTrailingZeros();
    DecimalType room =
        type instanceof DecimalType decimal ? decimal : DataTypes.createDecimalType(19, 0);
    if (exact.signum() != 0
        && (exact.scale() > room.scale()
            || exact.precision() - exact.scale() > room.precision() - room.scale())) {
      return null;
    }
    if (type instanceof DecimalType) {
      return Decimal.apply(exact, room.precision(), room.scale());
    }
    return exact.toBigInteger().bitLength() < Long.SIZE ? (Object) exact.longValue() : null;
  }

  private double nearest(UTF8String text) {
    UTF8String.LongWrapper whole = new UTF8String.LongWrapper();
    if (isWhole(text, whole)) {
      return (double) whole.value;
    }
    boolean endsInLetter = text.numBytes() > 0 && text.getByte(text.numBytes() - 1) > '9';
    return endsInLetter
            && Cast.processFloatingPointSpecialLiterals(text.toString(), false)
                instanceof Double special
        ? special
        : exact(text).doubleValue();
  }

  /** Spark's parser would drop a fraction, and read a lone point as zero. */
  private static boolean isWhole(UTF8String text, UTF8String.LongWrapper result) {
    for (int index = 0; index < text.numBytes(); index++) {
      if (text.getByte(index) == '.') {
        return false;
      }
    }
    return text.toLong(result);
  }
}
