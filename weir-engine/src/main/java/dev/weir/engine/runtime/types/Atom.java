package dev.weir.engine.runtime.types;

import dev.weir.engine.runtime.ConversionException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.Date;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;

/** The JVM types that map to one SQL value with no parts. */
public enum Atom implements ValueType {
  BOOLEAN(DataTypes.BooleanType, Boolean.class),
  BYTE(DataTypes.ByteType, Byte.class),
  SHORT(DataTypes.ShortType, Short.class),
  INT(DataTypes.IntegerType, Integer.class),
  LONG(DataTypes.LongType, Long.class),
  FLOAT(DataTypes.FloatType, Float.class),
  DOUBLE(DataTypes.DoubleType, Double.class),
  STRING(DataTypes.StringType, String.class),
  CHAR(DataTypes.StringType, Character.class),
  UNIQUE_ID(DataTypes.StringType, UUID.class),
  BYTES(DataTypes.BinaryType, byte[].class),
  DECIMAL(DecimalType.SYSTEM_DEFAULT(), BigDecimal.class),
  SCALA_DECIMAL(DecimalType.SYSTEM_DEFAULT(), scala.math.BigDecimal.class),
  BIG_INTEGER(DataTypes.createDecimalType(38, 0), BigInteger.class),
  SCALA_BIG_INTEGER(DataTypes.createDecimalType(38, 0), scala.math.BigInt.class),
  SQL_DATE(DataTypes.DateType, java.sql.Date.class),
  LOCAL_DATE(DataTypes.DateType, LocalDate.class),
  SQL_TIMESTAMP(DataTypes.TimestampType, Timestamp.class),
  INSTANT(DataTypes.TimestampType, Instant.class),
  UTIL_DATE(DataTypes.TimestampType, Date.class),
  LOCAL_DATE_TIME(DataTypes.TimestampNTZType, LocalDateTime.class),
  DURATION(DataTypes.createDayTimeIntervalType(), Duration.class),
  PERIOD(DataTypes.createYearMonthIntervalType(), Period.class);

  @SuppressWarnings("ImmutableEnumChecker") // Spark's types are immutable, but not annotated so.
  private final DataType type;

  private final Class<?> jvmClass;

  Atom(DataType type, Class<?> jvmClass) {
    this.type = type;
    this.jvmClass = jvmClass;
  }

  public static Optional<ValueType> of(Class<?> jvmClass) {
    Class<?> boxed =
        jvmClass == CharSequence.class ? String.class : ClassUtils.primitiveToWrapper(jvmClass);
    return Stream.of(values())
        .filter(atom -> atom.jvmClass == boxed)
        .findFirst()
        .map(atom -> jvmClass.isPrimitive() ? new Primitive(atom) : atom);
  }

  /** Returns the class that Spark itself hands to user code for this SQL type. */
  static Optional<Atom> of(DataType sql) {
    return Stream.of(values()).filter(atom -> atom.type.getClass() == sql.getClass()).findFirst();
  }

  public Class<?> jvmClass() {
    return jvmClass;
  }

  @Override
  public Optional<DataType> sqlType() {
    return Optional.of(type);
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    boolean text = argument instanceof StringType;
    // A cast would round these silently, so the converter takes them as they are, and checks.
    boolean exactly =
        type instanceof DecimalType
            ? argument instanceof NumericType || text
            : type instanceof IntegralType
                && argument instanceof NumericType
                && !Cast.canUpCast(argument, type);
    if (exactly) {
      return Optional.of(argument);
    }
    boolean fits =
        text
            || argument instanceof NullType
            || argument.getClass() == type.getClass()
            || (type instanceof StringType && argument instanceof AtomicType)
            || (type instanceof NumericType && argument instanceof NumericType)
            || (type instanceof DatetimeType && argument instanceof DatetimeType);
    return fits ? Optional.of(type) : Optional.empty();
  }

  @Override
  public Converter converter(DataType sql) {
    return new Converter(this::toJvm, value -> toSql(value, sql));
  }

  Object toJvm(Object value) {
    return switch (this) {
      case BOOLEAN, FLOAT, DOUBLE -> value;
      case BYTE -> (byte) Exact.within(Exact.toLong(value), Byte.MIN_VALUE, Byte.MAX_VALUE, "byte");
      case SHORT ->
          (short) Exact.within(Exact.toLong(value), Short.MIN_VALUE, Short.MAX_VALUE, "short");
      case INT -> value instanceof Integer ? value : (Object) Exact.toInt(Exact.toLong(value));
      case LONG -> value instanceof Long ? value : (Object) Exact.toLong(value);
      case STRING -> value.toString();
      case CHAR -> character(value.toString());
      case UNIQUE_ID -> UUID.fromString(value.toString());
      case BYTES -> ((byte[]) value).clone();
      case DECIMAL -> Exact.toDecimal(value);
      case SCALA_DECIMAL -> scala.math.BigDecimal.exact(Exact.toDecimal(value));
      case BIG_INTEGER -> Exact.toDecimal(value).toBigIntegerExact();
      case SCALA_BIG_INTEGER -> scala.math.BigInt.apply(Exact.toDecimal(value).toBigIntegerExact());
      case SQL_DATE -> DateTimeUtils.toJavaDate((Integer) value);
      case LOCAL_DATE -> DateTimeUtils.daysToLocalDate((Integer) value);
      case SQL_TIMESTAMP, UTIL_DATE -> DateTimeUtils.toJavaTimestamp((Long) value);
      case INSTANT -> DateTimeUtils.microsToInstant((Long) value);
      case LOCAL_DATE_TIME -> DateTimeUtils.microsToLocalDateTime((Long) value);
      case DURATION -> IntervalUtils.microsToDuration((Long) value);
      case PERIOD -> IntervalUtils.monthsToPeriod((Integer) value);
    };
  }

  private static char character(String text) {
    if (text.length() != 1) {
      throw new ConversionException("the text '" + text + "' is not one character");
    }
    return text.charAt(0);
  }

  /** Takes any class that has such a value, since an untyped {@code Row} may hold any of them. */
  Object toSql(Object value, DataType sql) {
    try {
      return switch (this) {
        case BOOLEAN -> (Boolean) value;
        case BYTE, SHORT, INT, LONG -> toJvm((Number) value);
        case FLOAT -> value instanceof Float ? value : (Object) ((Number) value).floatValue();
        case DOUBLE -> value instanceof Double ? value : (Object) ((Number) value).doubleValue();
        case STRING, CHAR, UNIQUE_ID ->
            UTF8String.fromString(
                value instanceof Character || value instanceof UUID
                    ? value.toString()
                    : ((CharSequence) value).toString());
        case BYTES -> ((byte[]) value).clone();
        case DECIMAL, SCALA_DECIMAL, BIG_INTEGER, SCALA_BIG_INTEGER ->
            decimal(value, (DecimalType) sql);
        case SQL_DATE, LOCAL_DATE ->
            value instanceof LocalDate date
                ? DateTimeUtils.localDateToDays(date)
                : DateTimeUtils.fromJavaDate((java.sql.Date) value);
        case SQL_TIMESTAMP, INSTANT, UTIL_DATE -> micros(value);
        case LOCAL_DATE_TIME ->
            DateTimeUtils.localDateTimeToMicros(
                value instanceof Timestamp timestamp
                    ? timestamp.toLocalDateTime()
                    : (LocalDateTime) value);
        case DURATION -> IntervalUtils.durationToMicros((Duration) value);
        case PERIOD -> IntervalUtils.periodToMonths((Period) value);
      };
    } catch (ClassCastException wrongClass) {
      throw Converter.misfit(value, sql);
    }
  }

  private static Decimal decimal(Object value, DecimalType type) {
    Decimal decimal = Decimal.apply(Exact.toDecimal(value));
    if (!decimal.changePrecision(type.precision(), type.scale())) {
      throw Converter.misfit(value, type);
    }
    return decimal;
  }

  @SuppressWarnings("JavaUtilDate") // The user's signature asks for it.
  private static long micros(Object value) {
    if (value instanceof Instant instant) {
      return DateTimeUtils.instantToMicros(instant);
    }
    return DateTimeUtils.fromJavaTimestamp(
        value instanceof Timestamp timestamp ? timestamp : new Timestamp(((Date) value).getTime()));
  }
}
