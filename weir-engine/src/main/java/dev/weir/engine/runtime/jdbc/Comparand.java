package dev.weir.engine.runtime.jdbc;

import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A column in a condition that the database tests. It may find more rows than Spark would, as under
 * a collation that ignores case, but never fewer; so Spark always tests them again.
 *
 * @param mark what stands for a value that it may equal
 */
public record Comparand(Field field, String quotedName, String mark) implements Serializable {
  /** More than any zone's offset, for a time that the database reads in a zone of its own. */
  private static final Duration ANY_OFFSET = Duration.ofDays(1);

  /** MySQL cannot read a later year, and finds no row below it. */
  private static final int LAST_YEAR = 9999;

  private static final Pattern PRINTED_UUID =
      Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  /** Tells whether the database finds every row that equals a value. */
  public boolean isEquatable() {
    return switch (field.kind()) {
      case WHOLE, DECIMAL, DATE, UUID -> true;
      // Oracle and H2 cannot compare every large object.
      case TEXT -> !field.typeName().matches("(?i).*(clob|large object)");
      default -> false;
    };
  }

  /** Returns what to bind for one of Spark's values, or empty if no row can equal it. */
  private Optional<Object> bound(Object value, Database database) {
    if (value instanceof UTF8String text) {
      return Optional.<Object>of(text.toString())
          .filter(given -> database.dialect().takes((String) given))
          .filter(id -> field.kind() != Kind.UUID || PRINTED_UUID.matcher((String) id).matches());
    }
    if (value instanceof Decimal number) {
      return Optional.of(number.toJavaBigDecimal());
    }
    return Optional.of(field.kind() == Kind.DATE ? LocalDate.ofEpochDay((Integer) value) : value);
  }

  public Sql isAmong(List<Object> values, Database database) {
    return Sql.in(
        quotedName,
        mark,
        values.stream().flatMap(value -> bound(value, database).stream()).toList());
  }

  /** Returns a condition that every row meets whose value is at least this one. */
  public Optional<Sql> atLeast(Object value, Database database) {
    return limit(value, ANY_OFFSET.negated(), database)
        .filter(this::isReadAsWritten)
        .map(limit -> Sql.of(quotedName + " >= ?", limit));
  }

  public Optional<Sql> atMost(Object value, Database database) {
    return limit(value, ANY_OFFSET, database)
        .filter(this::isReadAsWritten)
        .map(limit -> Sql.of(quotedName + " <= ?", limit));
  }

  private boolean isReadAsWritten(Object limit) {
    return switch (limit) {
      case Temporal time ->
          time.get(ChronoField.YEAR) > 0 && time.get(ChronoField.YEAR) <= LAST_YEAR;
      case Number number -> !field.addsCenturyTo(number.longValue());
      default -> true;
    };
  }

  /** Text is left out, since a collation orders it otherwise than Spark does. */
  private Optional<Object> limit(Object value, Duration slack, Database database) {
    return switch (field.kind()) {
      case WHOLE, DECIMAL, DATE -> bound(value, database);
      case WALL_TIME -> Optional.of(wallTime((Long) value, slack, database.zone()));
      case INSTANT -> {
        OffsetDateTime time = DateTimeUtils.microsToInstant((Long) value).atOffset(ZoneOffset.UTC);
        yield Optional.of(database.dialect() instanceof MySql ? time.plus(slack) : time);
      }
      default -> Optional.empty();
    };
  }

  /** Near a change of the clocks, wall times are not in the order of their instants. */
  private LocalDateTime wallTime(long micros, Duration slack, ZoneId zone) {
    if (field.type() instanceof TimestampNTZType) {
      return DateTimeUtils.microsToLocalDateTime(micros);
    }
    Instant instant = DateTimeUtils.microsToInstant(micros);
    ZoneRules rules = zone.getRules();
    boolean isSteady =
        rules
            .getOffset(instant.minus(ANY_OFFSET))
            .equals(rules.getOffset(instant.plus(ANY_OFFSET)));
    return LocalDateTime.ofInstant(isSteady ? instant : instant.plus(slack), zone);
  }
}
