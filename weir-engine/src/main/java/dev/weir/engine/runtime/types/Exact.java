package dev.weir.engine.runtime.types;

import dev.weir.engine.runtime.ConversionException;
import java.math.BigDecimal;
import org.apache.spark.sql.types.Decimal;

/** Converts numbers without changing their value, or fails. */
public final class Exact {
  private Exact() {}

  public static int toInt(long value) {
    return (int) within(value, Integer.MIN_VALUE, Integer.MAX_VALUE, "int");
  }

  public static Decimal negate(Decimal value) {
    return Decimal.apply(value.toJavaBigDecimal().negate(), value.precision(), value.scale());
  }

  public static Decimal abs(Decimal value) {
    return value.toJavaBigDecimal().signum() < 0 ? negate(value) : value;
  }

  static long within(long value, long least, long greatest, String type) {
    if (value < least || value > greatest) {
      throw new ConversionException(
          "the value %d is too large for the type %s".formatted(value, type));
    }
    return value;
  }

  static long toLong(Object number) {
    if (number instanceof Long
        || number instanceof Integer
        || number instanceof Short
        || number instanceof Byte) {
      return ((Number) number).longValue();
    }
    try {
      return toDecimal(number).longValueExact();
    } catch (ArithmeticException inexact) {
      throw new ConversionException(
          "the value " + number + " is not a whole number within the range of its type");
    }
  }

  static BigDecimal toDecimal(Object number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    if (number instanceof Decimal decimal) {
      return decimal.toJavaBigDecimal();
    }
    try {
      return new BigDecimal(number.toString().strip());
    } catch (NumberFormatException malformed) {
      throw new ConversionException("the value '" + number + "' is not a finite number");
    }
  }
}
