package dev.weir.engine.runtime.grid;

import dev.weir.engine.runtime.text.NumberShape;
import dev.weir.engine.runtime.text.Place;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** A column's numbers, read both with a decimal point and with a decimal comma until one fails. */
final class NumberSurvey implements Serializable {
  static final String ADVICE =
      "decimalMark=\",\" reads 1.234,5, and decimalMark=\".\" reads 1,234.5";

  /** The numbers whose value depends on the mark, as one mark reads them. */
  private static final class Reading implements Serializable {
    final NumberShape numbers = new NumberShape();
    boolean refuted;

    void merge(Reading later) {
      numbers.merge(later.numbers);
      refuted |= later.refuted;
    }
  }

  private final NumberShape unmarked = new NumberShape();
  private final Reading point = new Reading();
  private final Reading comma = new Reading();
  private boolean seen;
  private boolean surelyNumbers;

  /** Whether a value is more than digits, a minus, a point and an exponent. */
  private boolean spelt;

  private @Nullable Example readsBothWays;

  /** Notes a number, and returns false for other text. */
  boolean add(Cells cells, int place, SpeltNumber scratch, Supplier<Place> where) {
    char[] text = cells.text();
    int from = cells.trimmedStart(place);
    int to = cells.trimmedEnd(place);
    int pointAt = cells.kind(place) == Cells.Kind.STORED ? to : indexOfPoint(text, from, to);
    if (pointAt == to && cells.kind(place) != Cells.Kind.STORED && isCodeWithE(text, from, to)) {
      return false;
    }
    boolean couldBeThousands = to - pointAt == ".000".length() && !comma.refuted;
    if (!couldBeThousands
        && (pointAt == to ? unmarked : point.numbers).add(text, from, to - from)) {
      comma.refuted |= pointAt < to;
      seen = true;
      surelyNumbers = true;
      return true;
    }
    boolean withPoint = addTo(point, scratch.read(text, from, to, '.'), scratch);
    boolean twoValues = withPoint && scratch.hasLoneMark();
    boolean plain =
        withPoint && Arrays.equals(text, from, to, scratch.plain(), 0, scratch.length());
    boolean withComma = addTo(comma, scratch.read(text, from, to, ','), scratch);
    twoValues |= withComma && scratch.hasLoneMark();
    if (!withPoint && !withComma) {
      return false;
    }
    point.refuted |= !withPoint;
    comma.refuted |= !withComma;
    spelt |= !plain;
    seen = true;
    if (twoValues && withPoint && withComma && readsBothWays == null) {
      readsBothWays = new Example(new String(text, from, to - from), where.get());
    }
    return true;
  }

  private boolean addTo(Reading reading, boolean isNumber, SpeltNumber number) {
    boolean added = isNumber && reading.numbers.add(number.plain(), 0, number.length());
    surelyNumbers |= added && !number.mayBeCode();
    return added;
  }

  /**
   * A number has a point or one digit before its exponent, and an id such as 2310009E13 has not.
   */
  private static boolean isCodeWithE(char[] text, int from, int to) {
    int at = to - 1;
    while (at > from && text[at] <= '9' && text[at] >= '0') {
      at--;
    }
    return at > from + 1
        && (text[at] | ' ') == 'e'
        && Character.isDigit(text[at - 2])
        && Character.isDigit(text[from])
        && !new String(text, from, at - from).contains(",");
  }

  private static int indexOfPoint(char[] text, int from, int to) {
    int at = from;
    while (at < to && text[at] != '.') {
      at++;
    }
    return at;
  }

  /** Notes a NaN or an infinity. */
  void addSpecial() {
    unmarked.addSpecial();
    seen = true;
    surelyNumbers = true;
  }

  void merge(NumberSurvey later) {
    unmarked.merge(later.unmarked);
    point.merge(later.point);
    comma.merge(later.comma);
    seen |= later.seen;
    surelyNumbers |= later.surelyNumbers;
    spelt |= later.spelt;
    readsBothWays = Example.earlier(readsBothWays, later.readsBothWays);
  }

  boolean isEmpty() {
    return !seen;
  }

  boolean isSpelt() {
    return spelt;
  }

  /** Returns the decimal mark, if the values allow only one. */
  Optional<Character> provenMark() {
    return point.refuted == comma.refuted || !surelyNumbers
        ? Optional.empty()
        : Optional.of(point.refuted ? ',' : '.');
  }

  /**
   * Returns the column, or empty if it is text after all.
   *
   * @param stated the mark that the options give
   * @param likely the mark to take if the values allow both
   */
  Optional<StructField> column(
      String name, DataType smallestWhole, Optional<Character> stated, Optional<Character> likely) {
    Optional<Character> mark = stated.or(this::provenMark).or(() -> likely);
    Reading reading = mark.orElse('.') == ',' ? comma : point;
    if (!surelyNumbers || reading.refuted) {
      return Optional.empty();
    }
    if (mark.isEmpty()) {
      refuseEitherMark(name);
    }
    NumberShape all = new NumberShape();
    all.merge(unmarked);
    all.merge(reading.numbers);
    DataType type = all.type(smallestWhole, false);
    boolean needsMark =
        mark.isPresent() && !reading.numbers.isEmpty() && (spelt || reading == comma);
    return Optional.of(
        needsMark
            ? new StructField(
                name,
                type,
                true,
                Conventions.found(Conventions.DECIMAL_MARK, mark.get().toString()))
            : DataTypes.createStructField(name, type, true));
  }

  void refuseEitherMark(String column) {
    if (readsBothWays != null) {
      throw readsBothWays.bad(
          column,
          "may have a thousands mark or a decimal mark, and no other value tells which",
          ADVICE);
    }
  }
}
