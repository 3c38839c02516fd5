package dev.weir.engine.runtime.grid;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.runtime.text.ReadOptions;
import java.text.DecimalFormatSymbols;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.csv.UnivocityParser;
import org.apache.spark.sql.catalyst.util.LegacyDateFormats;
import org.apache.spark.sql.catalyst.util.TimestampFormatter$;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/**
 * What a load's options say about how its values are written. What inference finds out instead goes
 * into a column's metadata, under the name of the option that would have said it.
 */
public final class Conventions {
  static final String DECIMAL_MARK = "decimalMark";
  static final String DATE_ORDER = "dateOrder";

  private static final String FOUND = "weir.";

  private final ReadOptions options;
  private final CSVOptions spark;
  private final char @Nullable [] nullValue;
  private final byte @Nullable [] nullBytes;

  public Conventions(ReadOptions options) {
    this.options = options;
    this.spark = options.forSparksCsv();
    boolean emptyIsText =
        options.find("treatEmptyValuesAsNulls").filter("false"::equalsIgnoreCase).isPresent();
    this.nullValue =
        emptyIsText && spark.nullValue().isEmpty() ? null : spark.nullValue().toCharArray();
    this.nullBytes = nullValue == null ? null : spark.nullValue().getBytes(UTF_8);
  }

  boolean isNull(ByteCells row, int place) {
    return (row.isEmpty(place) && !row.isQuoted(place))
        || (nullBytes != null && row.holds(place, nullBytes));
  }

  boolean isNull(Cells row, int place) {
    return row.kind(place) == Cells.Kind.ABSENT
        || (nullValue != null && row.holds(place, nullValue));
  }

  UTF8String emptyText() {
    return UTF8String.fromString(spark.emptyValueInRead());
  }

  /** Returns the NaN or infinity that a text stands for. */
  Optional<Double> findSpecial(String text) {
    if (text.equals(spark.nanValue())) {
      return Optional.of(Double.NaN);
    }
    boolean negative = text.equals(spark.negativeInf()) || text.matches("-(inf|Infinity)");
    return negative || text.equals(spark.positiveInf()) || text.matches("inf|Infinity")
        ? Optional.of(negative ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY)
        : Optional.empty();
  }

  static Metadata found(String option, String value) {
    return new MetadataBuilder().putString(FOUND + option, value).build();
  }

  private Optional<String> find(String option, Metadata column) {
    return column.contains(FOUND + option)
        ? Optional.of(column.getString(FOUND + option))
        : options.find(option);
  }

  Optional<Character> findDecimalMark(Metadata column) {
    return find(DECIMAL_MARK, column)
        .map(mark -> mark.strip().charAt(0))
        .or(() ->
            options
                .find("locale")
                .map(
                    tag -> DecimalFormatSymbols.getInstance(spark.locale()).getDecimalSeparator()));
  }

  /**
   * Without the option, a pattern for dates shows the order of those that it does not match too.
   */
  Optional<Boolean> findDayFirst(Metadata column) {
    return find(DATE_ORDER, column)
        .map(order -> order.strip().equalsIgnoreCase("dmy"))
        .or(() ->
            options
                .find("dateFormat", "timestampFormat")
                .filter(pattern -> pattern.matches("[dM].*"))
                .map(pattern -> pattern.startsWith("d")));
  }

  /** Returns the pattern that the options give for dates, or for a kind of timestamp. */
  TimePattern patternOf(DataType type) {
    String option =
        type instanceof DateType
            ? "dateFormat"
            : type instanceof TimestampNTZType ? "timestampNTZFormat" : "timestampFormat";
    ZoneId zone = type instanceof TimestampType ? zone() : ZoneOffset.UTC;
    return new TimePattern(
        options
            .find(option)
            .map(pattern ->
                TimestampFormatter$.MODULE$.apply(
                    pattern, zone, spark.locale(), LegacyDateFormats.FAST_DATE_FORMAT(), true))
            .orElse(null));
  }

  boolean prefersDate() {
    return spark.preferDate();
  }

  ZoneId zone() {
    return spark.zoneId();
  }

  /** Returns Spark's own conversion of text, which throws if the text does not fit. */
  Function1<String, Object> sparksConversion(DataType type) {
    return new UnivocityParser(new StructType(), spark).makeConverter("value", type, true);
  }
}
