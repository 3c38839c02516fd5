package dev.weir.engine.runtime.jdbc;

import com.google.common.collect.AbstractIterator;
import dev.weir.engine.runtime.Scala;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A result's rows, as Spark's. Each holds until the next is asked for. */
public final class Cursor extends AbstractIterator<InternalRow> {

  private final ResultSet rows;
  private final Field[] fields;
  private final Database database;
  private final Dialect dialect;
  private final InternalRow row;

  public Cursor(ResultSet rows, List<Field> fields, Database database) {
    this.rows = rows;
    this.fields = fields.toArray(Field[]::new);
    this.database = database;
    this.dialect = database.dialect();
    this.row = new SpecificInternalRow(Scala.seq(fields.stream().map(Field::type).toList()));
  }

  @Override
  protected @Nullable InternalRow computeNext() {
    try {
      if (!rows.next()) {
        return endOfData();
      }
    } catch (SQLException failure) {
      throw new DatabaseException("cannot read from " + database, failure);
    }
    for (int index = 0; index < fields.length; index++) {
      try {
        Object value = value(rows, index + 1, fields[index]);
        if (value == null || rows.wasNull()) {
          row.setNullAt(index);
        } else {
          row.update(index, value);
        }
      } catch (SQLException failure) {
        throw new DatabaseException("cannot read " + fields[index].describe(), failure);
      } catch (ArithmeticException inexact) {
        throw doesNotFit(index);
      }
    }
    return row;
  }

  private DatabaseException doesNotFit(int index) {
    Field field = fields[index];
    try {
      return new DatabaseException(
          "%s holds %s, which %s cannot hold exactly; give it another type with the option customSchema"
              .formatted(field.describe(), rows.getString(index + 1), field.type().simpleString()));
    } catch (SQLException failure) {
      return new DatabaseException("cannot read " + field.describe(), failure);
    }
  }

  /** The caller asks the result whether a primitive was null. */
  private @Nullable Object value(ResultSet from, int column, Field field) throws SQLException {
    return switch (field.kind()) {
      case BOOLEAN -> from.getBoolean(column);
      case FLAG -> flag(from.getLong(column));
      case WHOLE ->
          field.type() instanceof LongType
              ? (Object) from.getLong(column)
              : (Object) Math.toIntExact(from.getLong(column));
      case DECIMAL -> decimal(from.getBigDecimal(column), (DecimalType) field.type());
      case FLOAT -> from.getFloat(column);
      case DOUBLE -> from.getDouble(column);
      case TEXT, UUID, TIME_OF_DAY, OTHER -> UTF8String.fromString(from.getString(column));
      case BYTES -> from.getBytes(column);
      case DATE -> days(from.getObject(column, LocalDate.class));
      case WALL_TIME -> wallTime(from.getObject(column, LocalDateTime.class), field);
      case INSTANT -> micros(dialect.instant(from, column));
      case ARRAY -> array(from.getArray(column), Objects.requireNonNull(field.element()));
    };
  }

  private static boolean flag(long number) {
    if (number != 0 && number != 1) {
      throw new ArithmeticException();
    }
    return number == 1;
  }

  private static @Nullable Decimal decimal(@Nullable BigDecimal number, DecimalType type) {
    if (number == null) {
      return null;
    }
    BigDecimal exact = number.setScale(type.scale(), RoundingMode.UNNECESSARY);
    if (exact.precision() > type.precision()) {
      throw new ArithmeticException();
    }
    return Decimal.apply(exact, type.precision(), type.scale());
  }

  private static @Nullable Integer days(@Nullable LocalDate date) {
    return date == null ? null : Math.toIntExact(date.toEpochDay());
  }

  private @Nullable Long wallTime(@Nullable LocalDateTime time, Field field) {
    ZoneId zone = field.type() instanceof TimestampNTZType ? ZoneOffset.UTC : database.zone();
    if (time == null) {
      return null;
    }
    ZonedDateTime zoned = time.atZone(zone);
    if (!zoned.toLocalDateTime().equals(time)) {
      throw new DatabaseException(
          "%s holds %s, a time that the clocks skip in %s; load it with preferTimestampNTZ=\"true\""
              .formatted(field.describe(), time.toString().replace('T', ' '), zone));
    }
    return micros(zoned.toInstant());
  }

  private static @Nullable Long micros(@Nullable Instant time) {
    if (time != null && !time.truncatedTo(ChronoUnit.MICROS).equals(time)) {
      throw new ArithmeticException();
    }
    return time == null ? null : DateTimeUtils.instantToMicros(time);
  }

  private @Nullable ArrayData array(java.sql.@Nullable Array array, Field element)
      throws SQLException {
    if (array == null) {
      return null;
    }
    List<@Nullable Object> values = new ArrayList<>();
    // Each row has an index and a value, which is an array if there are more dimensions.
    try (ResultSet elements = array.getResultSet()) {
      if (elements.getMetaData().getColumnType(2) == Types.ARRAY) {
        throw new ArithmeticException();
      }
      while (elements.next()) {
        Object value = value(elements, 2, element);
        values.add(elements.wasNull() ? null : value);
      }
    }
    return new GenericArrayData(values.toArray());
  }
}
