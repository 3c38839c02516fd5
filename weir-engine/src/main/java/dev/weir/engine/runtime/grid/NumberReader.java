package dev.weir.engine.runtime.grid;

import com.fasterxml.jackson.core.io.NumberInput;
import com.google.common.base.CharMatcher;
import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StructField;

/**
 * Converts cells to a numeric type. No whole number or decimal is rounded, and nothing overflows.
 */
final class NumberReader extends CellReader {
  private static final int DIGITS_OF_ANY_LONG = 18;

  /**
   * Up to here both the digits and the power of ten are exact doubles, so one division is right.
   */
  private static final int DIGITS_OF_ANY_DOUBLE = 15;

  private final DataType type;
  private final Conventions conventions;
  private final boolean markIsKnown;
  private final char writtenMark;
  private final SpeltNumber spelt = new SpeltNumber();

  NumberReader(StructField column, Conventions conventions) {
    super(column, conventions);
    Optional<Character> mark = conventions.findDecimalMark(column.metadata());
    this.type = column.dataType();
    this.conventions = conventions;
    this.markIsKnown = mark.isPresent();
    this.writtenMark = mark.orElse('.');
  }

  @Override
  boolean convert(Cells cells, int place, InternalRow row, int ordinal) {
    char[] text = cells.text();
    int from = cells.trimmedStart(place);
    int to = cells.trimmedEnd(place);
    char mark = cells.kind(place) == Cells.Kind.STORED ? '.' : writtenMark;
    if (convertShort(text, from, to, mark, row, ordinal)) {
      return true;
    }
    if (spelt.read(text, from, to, mark)) {
      return (markIsKnown || !spelt.hasLoneMark()) && convertSpelt(row, ordinal);
    }
    Optional<Double> special = conventions.findSpecial(new String(text, from, to - from));
    return special.isPresent() && putFloating(special.get(), row, ordinal);
  }

  /** Takes the usual number, a few digits with at most a minus and a mark, and leaves the rest. */
  private boolean convertShort(
      char[] text, int from, int to, char mark, InternalRow row, int ordinal) {
    boolean negative = text[from] == '-';
    int first = negative ? from + 1 : from;
    int point = to;
    long digits = 0;
    for (int at = first; at < to; at++) {
      char character = text[at];
      if (character >= '0' && character <= '9') {
        digits = digits * 10 + (character - '0');
      } else if (character == mark && point == to && at > first && at < to - 1) {
        point = at;
      } else {
        return false;
      }
    }
    int whole = point - first;
    int scale = Math.max(0, to - point - 1);
    if (whole == 0 || whole + scale > DIGITS_OF_ANY_LONG) {
      return false;
    }
    if (type instanceof DoubleType) {
      double value = (double) digits / LongMath.pow(10, scale);
      row.setDouble(ordinal, negative ? -value : value);
      return whole + scale <= DIGITS_OF_ANY_DOUBLE;
    }
    long signed = negative ? -digits : digits;
    if (!(type instanceof DecimalType decimal)) {
      return scale == 0 && putWhole(signed, row, ordinal);
    }
    boolean fits =
        decimal.precision() <= DIGITS_OF_ANY_LONG
            && scale <= decimal.scale()
            && whole <= decimal.precision() - decimal.scale();
    if (fits) {
      row.update(
          ordinal,
          Decimal.createUnsafe(
              signed * LongMath.pow(10, decimal.scale() - scale),
              decimal.precision(),
              decimal.scale()));
    }
    return fits;
  }

  private boolean convertSpelt(InternalRow row, int ordinal) {
    if (type instanceof DoubleType) {
      double value = NumberInput.parseDouble(spelt.plain(), 0, spelt.length(), true);
      return Double.isFinite(value) && putFloating(value, row, ordinal);
    }
    if (type instanceof FloatType) {
      float value = NumberInput.parseFloat(spelt.plain(), 0, spelt.length(), true);
      return Float.isFinite(value) && putFloating(value, row, ordinal);
    }
    if (type instanceof DecimalType decimal) {
      Decimal value = Decimal.apply(spelt.exact().setScale(decimal.scale(), RoundingMode.HALF_UP));
      boolean fits =
          value.toJavaBigDecimal().compareTo(spelt.exact()) == 0
              && value.changePrecision(decimal.precision(), decimal.scale());
      row.update(ordinal, value);
      return fits;
    }
    try {
      return putWhole(spelt.exact().longValueExact(), row, ordinal);
    } catch (ArithmeticException fractionOrOverflow) {
      return false;
    }
  }

  private boolean putFloating(double value, InternalRow row, int ordinal) {
    if (type instanceof DoubleType) {
      row.setDouble(ordinal, value);
    } else if (type instanceof FloatType) {
      row.setFloat(ordinal, (float) value);
    } else {
      return false;
    }
    return true;
  }

  private boolean putWhole(long value, InternalRow row, int ordinal) {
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

  @Override
  Optional<String> findRemedy(char[] value) {
    boolean hasMark = CharMatcher.anyOf(",.").matchesAnyOf(new String(value));
    return !markIsKnown && hasMark && spelt.read(value, 0, value.length, ',')
        ? Optional.of(NumberSurvey.ADVICE)
        : Optional.empty();
  }
}
