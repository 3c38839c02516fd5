package dev.weir.engine.runtime.grid;

import dev.weir.engine.runtime.bytes.PlainNumber;
import dev.weir.engine.runtime.text.NumberShape;
import dev.weir.engine.runtime.text.Place;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** A column's numbers, read both with a decimal point and with a decimal comma until one fails. */
final class NumberSurvey implements Serializable {
  static final String ADVICE =
      "decimalMark=\",\" reads 1.234,5, and decimalMark=\".\" reads 1,234.5";

  private static final int DIGITS_OF_A_GROUP = 3;
  private static final Pattern TWO_NUMBERS = Pattern.compile("\\d+,(0|[1-9]\\d*)");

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

  /** A value such as 1,2, and whether another with a comma is unlike two listed numbers. */
  private @Nullable Example likeAList;

  private boolean unlikeAList;
  private boolean groupsByPoints;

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
      surelyNumbers |= !mayBeCodeWithE(text, from, to);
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
    groupsByPoints |= !withPoint && pointAt < to;
    if (!withPoint && !unlikeAList) {
      String value = new String(text, from, to - from);
      unlikeAList = !TWO_NUMBERS.matcher(value).matches();
      likeAList = likeAList != null ? likeAList : new Example(value, where.get());
    }
    seen = true;
    if (twoValues && withPoint && withComma && readsBothWays == null) {
      readsBothWays = new Example(new String(text, from, to - from), where.get());
    }
    return true;
  }

  /** Notes a plain number that leaves what is known of the mark as it is, and no other. */
  boolean addUsual(byte[] bytes, int from, int to, PlainNumber number) {
    if (!surelyNumbers || number.read(bytes, from, to, point.refuted ? ',' : '.') != to) {
      return false;
    }
    if (number.scale() == 0) {
      return unmarked.add(number);
    }
    if (point.refuted) {
      return unlikeAList && number.scale() != DIGITS_OF_A_GROUP && comma.numbers.add(number);
    }
    return comma.refuted && point.numbers.add(number);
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

  /** Programs write 1e5, 1E+05 or 1.0E5, so 1E5 is a number only among others. */
  private static boolean mayBeCodeWithE(char[] text, int from, int to) {
    return to - from > 2 && text[from + 1] == 'E' && Character.isDigit(text[from + 2]);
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
    likeAList = Example.earlier(likeAList, later.likeAList);
    unlikeAList |= later.unlikeAList;
    groupsByPoints |= later.groupsByPoints;
    readsBothWays = Example.earlier(readsBothWays, later.readsBothWays);
  }

  boolean isEmpty() {
    return !seen;
  }

  boolean groupsByPoints() {
    return groupsByPoints && !comma.refuted;
  }

  boolean hasUnmarked() {
    return !unmarked.isEmpty();
  }

  boolean hasPoints() {
    return !spelt && !point.numbers.isEmpty();
  }

  /** Where commas separate the fields, those inside one may as well separate a list. */
  void refuseLists(String column) {
    if (likeAList != null && !unlikeAList && !comma.refuted) {
      throw likeAList.bad(
          column,
          "may be a number with a decimal comma or a list, and no other value tells which",
          "decimalMark=\",\" reads it as a number, and decimalMark=\".\" keeps it as text");
    }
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
