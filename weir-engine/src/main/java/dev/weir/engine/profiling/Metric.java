package dev.weir.engine.profiling;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;

/** What {@code DataSummary} can tell of a column, in the order of its result. */
enum Metric {
  MEDIAN("median"),
  BLANK_RATIO("blankValueRatio"),
  DATA_LENGTH("dataLength"),
  DATA_TYPE("dataType"),
  MAX("max"),
  LONGEST("maximumLength"),
  MEAN("mean"),
  MIN("min"),
  SHORTEST("minimumLength"),
  PRESENT("nonNullCount"),
  NULL_RATIO("nullValueRatio"),
  SKEWNESS("skewness"),
  DEVIATION("standardDeviation"),
  ERROR("standardError"),
  UNIQUE_RATIO("uniqueValueRatio"),
  CATEGORIES("categoryCount"),
  KEY_CANDIDATE("primaryKeyCandidate"),
  MODE("mode"),
  LOWER_QUARTILE("%25"),
  UPPER_QUARTILE("%75");

  private static final int RATIO_DECIMALS = 4;

  final String title;

  Metric(String title) {
    this.title = title;
  }

  static Set<Metric> usual() {
    return EnumSet.range(MEDIAN, MODE);
  }

  boolean needsRanks() {
    return this == MEDIAN || this == MAX || this == MIN || compareTo(UNIQUE_RATIO) >= 0;
  }

  /** Returns empty where it does not apply. */
  Optional<String> of(Profile column, int decimals) {
    DataType type = column.field().dataType();
    boolean isText = type instanceof StringType;
    long rows = column.count("rows");
    long present = column.count("present");
    Function<Double, String> round = number -> rounded(number.toString(), decimals);
    UnaryOperator<String> extreme =
        value -> type instanceof NumericType ? rounded(value, decimals) : value;
    return switch (this) {
      case MEDIAN -> column.quartile(0.5).map(round);
      case LOWER_QUARTILE -> column.quartile(0.25).map(round);
      case UPPER_QUARTILE -> column.quartile(0.75).map(round);
      case BLANK_RATIO -> ratio(column.count("blank"), rows);
      case NULL_RATIO -> ratio(rows - present, rows);
      case UNIQUE_RATIO -> ratio(column.count("distinct"), present - column.count("blank"));
      case DATA_LENGTH -> whole(isText ? column.count("longest") : type.defaultSize());
      case DATA_TYPE -> Optional.of(type.typeName());
      case MAX -> column.value("greatest").map(extreme);
      case MIN -> column.value("least").map(extreme);
      case LONGEST -> whole(column.count("longest")).filter(length -> isText && present > 0);
      case SHORTEST -> whole(column.count("shortest")).filter(length -> isText && present > 0);
      case MEAN -> column.number("mean").map(round);
      case PRESENT -> whole(present);
      case SKEWNESS -> column.number("skewness").map(round);
      case DEVIATION -> column.number("deviation").map(round);
      case ERROR ->
          column
              .number("deviation")
              .map(deviation -> deviation / Math.sqrt((double) present))
              .map(round);
      case CATEGORIES -> whole(column.count("distinct")).filter(count -> isText);
      case KEY_CANDIDATE -> whole(rows > 0 && column.count("distinct") == rows ? 1 : 0);
      case MODE ->
          column
              .value("firstMode")
              .filter(mode -> column.value("lastMode").orElseThrow().equals(mode));
    };
  }

  private static Optional<String> whole(long number) {
    return Optional.of(Long.toString(number));
  }

  private static Optional<String> ratio(long part, long all) {
    return all == 0
        ? Optional.empty()
        : Optional.of(rounded(Double.toString((double) part / all), RATIO_DECIMALS));
  }

  /** Prints as a double does, but with every digit of a large id. */
  private static String rounded(String number, int decimals) {
    if (!Double.isFinite(Double.parseDouble(number))) {
      return number;
    }
    BigDecimal bare =
        new BigDecimal(number).setScale(decimals, RoundingMode.HALF_UP).stripTrailingZeros();
    return bare.setScale(Math.max(1, bare.scale())).toPlainString();
  }
}
