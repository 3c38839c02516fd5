package dev.weir.engine.runtime.grid;

import com.fasterxml.jackson.core.io.NumberInput;
import com.google.common.base.CharMatcher;
import dev.weir.engine.runtime.bytes.ByteWords;
import dev.weir.engine.runtime.bytes.PlainNumber;
import java.math.RoundingMode;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StructField;

/**
 * Converts cells to a numeric type. No whole number or decimal is rounded, and nothing overflows.
 */
final class NumberReader extends CellReader {
  private static final int LONGEST_PLAIN = 21;

  private final DataType type;
  private final Conventions conventions;
  private final boolean markIsKnown;
  private final char writtenMark;
  private final SpeltNumber spelt = new SpeltNumber();
  private final PlainNumber plain = new PlainNumber();
  private final byte[] narrowed = new byte[LONGEST_PLAIN + ByteWords.PADDING];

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

  @Override
  boolean convertUsual(byte[] bytes, int from, int to, InternalRow row, int ordinal) {
    return plain.read(bytes, from, to, writtenMark) == to && plain.put(type, row, ordinal);
  }

  private boolean convertShort(
      char[] text, int from, int to, char mark, InternalRow row, int ordinal) {
    int length = to - from;
    for (int at = 0; at < Math.min(length, LONGEST_PLAIN); at++) {
      narrowed[at] = (byte) Math.min(text[from + at], Byte.MAX_VALUE);
    }
    return length <= LONGEST_PLAIN
        && plain.read(narrowed, 0, length, mark) == length
        && plain.put(type, row, ordinal);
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
      return PlainNumber.putWhole(spelt.exact().longValueExact(), type, row, ordinal);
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

  @Override
  Optional<String> findRemedy(char[] value) {
    boolean hasMark = CharMatcher.anyOf(",.").matchesAnyOf(new String(value));
    return !markIsKnown && hasMark && spelt.read(value, 0, value.length, ',')
        ? Optional.of(NumberSurvey.ADVICE)
        : Optional.empty();
  }
}
