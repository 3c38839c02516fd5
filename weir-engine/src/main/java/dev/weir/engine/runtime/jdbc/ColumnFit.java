package dev.weir.engine.runtime.jdbc;

import dev.weir.engine.runtime.Scala;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Turns one of Spark's values into what is bound to a column, and refuses one that would not be
 * stored exactly. Databases refuse what is too large, but round without a word.
 */
public final class ColumnFit {
  private static final int MICRO_DIGITS = 6;
  private static final int LONGEST_SHOWN = 60;

  private final DataType source;
  private final Field target;
  private final ZoneId zone;
  private final @Nullable ColumnFit element;

  public ColumnFit(DataType source, Field target, ZoneId zone) {
    if (!accepts(target, source)) {
      throw new DatabaseException(
          "%s cannot take a value of type %s; convert it in the query"
              .formatted(target.describe(), source.simpleString()));
    }
    this.source = source;
    this.target = target;
    this.zone = zone;
    this.element =
        source instanceof ArrayType array
            ? new ColumnFit(array.elementType(), Objects.requireNonNull(target.element()), zone)
            : null;
  }

  /** Returns the fit for a statement's parameter, of whose column nothing is known. */
  public static ColumnFit unchanged(StructField source, ZoneId zone) {
    return new ColumnFit(source.dataType(), likeItself(source.name(), source.dataType()), zone);
  }

  private static Field likeItself(String name, DataType type) {
    Kind kind =
        switch (type.typeName()) {
          case "boolean" -> Kind.BOOLEAN;
          case "byte", "short", "integer", "long" -> Kind.WHOLE;
          case "float" -> Kind.FLOAT;
          case "double" -> Kind.DOUBLE;
          case "binary" -> Kind.BYTES;
          case "date" -> Kind.DATE;
          case "timestamp" -> Kind.INSTANT;
          case "timestamp_ntz" -> Kind.WALL_TIME;
          case "array" -> Kind.ARRAY;
          default -> type instanceof DecimalType ? Kind.DECIMAL : Kind.TEXT;
        };
    Field element = type instanceof ArrayType array ? likeItself(name, array.elementType()) : null;
    return new Field(name, "parameter", kind, type, Field.UNLIMITED, Field.UNLIMITED, element);
  }

  /** Text goes into any column that can read it. */
  private static boolean accepts(Field target, DataType source) {
    if (source instanceof NullType) {
      return true;
    }
    boolean isText = source instanceof StringType;
    return switch (target.kind()) {
      case BOOLEAN -> isText || source instanceof BooleanType || source instanceof NumericType;
      case FLAG, WHOLE -> isText || source instanceof NumericType || source instanceof BooleanType;
      case DECIMAL, FLOAT, DOUBLE -> isText || source instanceof NumericType;
      case TEXT, UUID, TIME_OF_DAY, OTHER -> isText;
      case BYTES -> source instanceof BinaryType;
      case DATE, WALL_TIME, INSTANT ->
          isText
              || source instanceof DateType
              || source instanceof TimestampType
              || source instanceof TimestampNTZType;
      case ARRAY -> source instanceof ArrayType;
    };
  }

  Field target() {
    return target;
  }

  @Nullable Object of(SpecializedGetters row, int index) {
    if (row.isNullAt(index)) {
      return null;
    }
    Object value = plain(row, index);
    try {
      return fitted(value);
    } catch (ArithmeticException inexact) {
      throw refusal(value, "exactly; round or cut it in the query, or widen the column");
    } catch (NumberFormatException | DateTimeException unreadable) {
      throw refusal(value, "at all");
    }
  }

  private DatabaseException refusal(Object value, String how) {
    return new DatabaseException(
        "%s cannot hold '%s' %s"
            .formatted(
                target.describe(), StringUtils.abbreviate(value.toString(), LONGEST_SHOWN), how));
  }

  private Object plain(SpecializedGetters row, int index) {
    if (source instanceof LongType) {
      return row.getLong(index);
    }
    if (source instanceof StringType) {
      return row.getUTF8String(index).toString();
    }
    if (source instanceof DecimalType type) {
      return row.getDecimal(index, type.precision(), type.scale()).toJavaBigDecimal();
    }
    if (source instanceof TimestampType) {
      return DateTimeUtils.microsToInstant(row.getLong(index));
    }
    if (source instanceof TimestampNTZType) {
      return DateTimeUtils.microsToLocalDateTime(row.getLong(index));
    }
    if (source instanceof DateType) {
      return LocalDate.ofEpochDay(row.getInt(index));
    }
    Object value = row.get(index, source);
    return source instanceof IntegralType ? (Object) ((Number) value).longValue() : value;
  }

  private Object fitted(Object value) {
    return switch (target.kind()) {
      case BOOLEAN -> truth(value);
      case FLAG -> value instanceof Number ? whole(value) : truth(value);
      case WHOLE -> whole(value);
      case DECIMAL -> withinScale(number(value));
      case FLOAT, DOUBLE -> approximate(value);
      case TEXT -> withinLength((String) value);
      case TIME_OF_DAY -> timeOfDay((String) value);
      case UUID, OTHER, BYTES -> value;
      case DATE -> date(value);
      case WALL_TIME -> withinScale(wallTime(value));
      case INSTANT -> instant(value);
      case ARRAY -> elements((ArrayData) value);
    };
  }

  private static Object truth(Object value) {
    if (value instanceof Boolean) {
      return value;
    }
    return switch (value.toString().strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "1" -> true;
      case "false", "f", "0" -> false;
      default -> throw new NumberFormatException();
    };
  }

  private Object whole(Object value) {
    Long whole = value instanceof Long given ? given : (Long) number(value).longValueExact();
    if (target.addsCenturyTo(whole)) {
      throw new NumberFormatException();
    }
    return whole;
  }

  /** A float or a double counts as the decimal number that it prints as. */
  private static BigDecimal number(Object value) {
    if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    return value instanceof BigDecimal exact ? exact : new BigDecimal(value.toString().strip());
  }

  private BigDecimal withinScale(BigDecimal number) {
    return number.scale() > target.scale()
        ? number.setScale(target.scale(), RoundingMode.UNNECESSARY)
        : number;
  }

  private Object approximate(Object value) {
    boolean isSingle = target.kind() == Kind.FLOAT;
    if (target.scale() != Field.UNLIMITED) {
      withinScale(number(value));
    }
    if (isSingle ? value instanceof Float : value instanceof Double) {
      return value;
    }
    double wide =
        value instanceof Number given ? given.doubleValue() : Double.parseDouble((String) value);
    Number stored = isSingle ? (Number) (float) wide : (Number) wide;
    boolean wasBinary = value instanceof Float || value instanceof Double;
    boolean isSame =
        (wasBinary && Double.compare(stored.doubleValue(), wide) == 0)
            || stored.toString().equals(value)
            || number(stored).compareTo(number(value)) == 0
            || new BigDecimal(stored.doubleValue()).compareTo(number(value)) == 0;
    if (!isSame) {
      throw new ArithmeticException();
    }
    return stored;
  }

  /** Databases drop the spaces that end a text which is too long. */
  private String withinLength(String text) {
    if (text.length() > target.length()
        && text.codePointCount(0, text.length()) > target.length()) {
      throw new ArithmeticException();
    }
    return text;
  }

  private String timeOfDay(String text) {
    String fraction = StringUtils.substringAfter(text, '.').replaceFirst("(?s)\\D.*", "");
    withinScale(new BigDecimal("0." + fraction));
    return text;
  }

  private LocalDate date(Object value) {
    LocalDateTime time = wallTime(value);
    if (!time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw new ArithmeticException();
    }
    return time.toLocalDate();
  }

  private LocalDateTime wallTime(Object value) {
    Object time = value instanceof String text ? parsed(text) : value;
    if (time instanceof Instant instant) {
      return LocalDateTime.ofInstant(instant, zone);
    }
    return time instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) time;
  }

  /** A parameter may end up without its offset, and must then be a time in the session's zone. */
  private OffsetDateTime instant(Object value) {
    Object time = value instanceof String text ? parsed(text) : value;
    Instant instant =
        time instanceof Instant given ? given : wallTime(time).atZone(zone).toInstant();
    OffsetDateTime fitted =
        OffsetDateTime.ofInstant(
            instant, target.scale() == Field.UNLIMITED ? zone : ZoneOffset.UTC);
    withinScale(fitted.toLocalDateTime());
    return fitted;
  }

  /** Reads a time as a cast does, but that it must not have more digits than Spark keeps. */
  private Object parsed(String text) {
    if (text.matches("(?s).*\\.\\d{6}0*[1-9].*")) {
      throw new ArithmeticException();
    }
    UTF8String bytes = UTF8String.fromString(text);
    return Scala.optional(DateTimeUtils.stringToTimestampWithoutTimeZone(bytes, false))
        .<Object>map(micros -> DateTimeUtils.microsToLocalDateTime((Long) micros))
        .or(() ->
            Scala.optional(DateTimeUtils.stringToTimestamp(bytes, zone))
                .map(micros -> DateTimeUtils.microsToInstant((Long) micros)))
        .orElseThrow(() -> new DateTimeException(text));
  }

  private LocalDateTime withinScale(LocalDateTime time) {
    if (target.scale() < MICRO_DIGITS) {
      withinScale(BigDecimal.valueOf(time.get(ChronoField.MICRO_OF_SECOND), MICRO_DIGITS));
    }
    return time;
  }

  private List<@Nullable Object> elements(ArrayData array) {
    List<@Nullable Object> values = new ArrayList<>();
    while (values.size() < array.numElements()) {
      values.add(Objects.requireNonNull(element).of(array, values.size()));
    }
    return values;
  }
}
