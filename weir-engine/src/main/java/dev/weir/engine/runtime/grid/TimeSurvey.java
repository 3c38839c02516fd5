package dev.weir.engine.runtime.grid;

import dev.weir.engine.runtime.text.Place;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** A column's dates and times, and what they show about the order of day and month. */
final class TimeSurvey implements Serializable {
  static final String ORDER_ADVICE =
      "dateOrder=\"dmy\" reads the day first, and dateOrder=\"mdy\" the month";
  static final String PATTERN_ADVICE =
      "dateFormat or timestampFormat states the spelling, such as dateFormat=\"M/d/yy\"";

  private boolean seen;
  private boolean hasTime;
  private boolean hasOpenOrder;
  private boolean allDotted = true;
  private @Nullable Example onlyDayFirst;
  private @Nullable Example onlyMonthFirst;
  private @Nullable Example readsBothWays;
  private @Nullable Example shortYear;

  /** Notes a value that a pattern of the options matches. */
  void addMatched(boolean withTime) {
    seen = true;
    hasTime |= withTime;
  }

  /** Notes a date or a timestamp, and returns false for other text. */
  boolean add(Cells cells, int place, SpeltTime time, Supplier<Place> where) {
    if (!time.read(cells.text(), cells.trimmedStart(place), cells.trimmedEnd(place))) {
      return false;
    }
    addMatched(time.hasTime());
    if (time.hasShortYear()) {
      shortYear = shortYear != null ? shortYear : example(cells, place, where);
    } else if (time.hasOpenOrder()) {
      hasOpenOrder = true;
      allDotted &= time.isDotted();
      if (!time.isValid(false) && onlyDayFirst == null) {
        onlyDayFirst = example(cells, place, where);
      } else if (!time.isValid(true) && onlyMonthFirst == null) {
        onlyMonthFirst = example(cells, place, where);
      } else if (time.readsBothWays() && readsBothWays == null) {
        readsBothWays = example(cells, place, where);
      }
    }
    return true;
  }

  private static Example example(Cells cells, int place, Supplier<Place> where) {
    return new Example(cells.value(place).strip(), where.get());
  }

  void merge(TimeSurvey later) {
    seen |= later.seen;
    hasTime |= later.hasTime;
    hasOpenOrder |= later.hasOpenOrder;
    allDotted &= later.allDotted;
    onlyDayFirst = Example.earlier(onlyDayFirst, later.onlyDayFirst);
    onlyMonthFirst = Example.earlier(onlyMonthFirst, later.onlyMonthFirst);
    readsBothWays = Example.earlier(readsBothWays, later.readsBothWays);
    shortYear = Example.earlier(shortYear, later.shortYear);
  }

  boolean isEmpty() {
    return !seen;
  }

  boolean isSpelt() {
    return hasOpenOrder || shortYear != null;
  }

  /** Returns whether the day comes first, if the values allow only one order. */
  Optional<Boolean> provenDayFirst() {
    return (onlyDayFirst == null) == (onlyMonthFirst == null)
        ? Optional.empty()
        : Optional.of(onlyDayFirst != null);
  }

  /**
   * Returns the column. Under a stated order, a value that has the other is refused when it is
   * read.
   *
   * @param likely the order to take if the values allow both
   */
  StructField column(String name, Conventions conventions, Optional<Boolean> likely) {
    if (shortYear != null) {
      throw shortYear.bad(
          name, "looks like a date, but its year has only two digits", PATTERN_ADVICE);
    }
    DataType type =
        hasTime || !conventions.prefersDate() ? DataTypes.TimestampType : DataTypes.DateType;
    if (!hasOpenOrder || conventions.findDayFirst(Metadata.empty()).isPresent()) {
      return DataTypes.createStructField(name, type, true);
    }
    if (onlyDayFirst != null && onlyMonthFirst != null) {
      throw onlyMonthFirst.bad(
          name,
          "has its month first, but '%s' has its day first".formatted(onlyDayFirst.value()),
          "without inferSchema the column is read as text");
    }
    Optional<Boolean> dayFirst = provenDayFirst().or(() -> allDotted ? Optional.of(true) : likely);
    if (dayFirst.isEmpty() && readsBothWays != null) {
      throw readsBothWays.bad(
          name,
          "may have its day or its month first, and no other value tells which",
          ORDER_ADVICE);
    }
    return new StructField(
        name,
        type,
        true,
        Conventions.found(Conventions.DATE_ORDER, dayFirst.orElse(true) ? "dmy" : "mdy"));
  }
}
