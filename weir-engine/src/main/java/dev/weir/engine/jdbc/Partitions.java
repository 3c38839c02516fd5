package dev.weir.engine.jdbc;

import com.google.common.base.Splitter;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.runtime.jdbc.Field;
import dev.weir.engine.runtime.jdbc.Kind;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.engine.runtime.jdbc.Sql;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.NumericType;

/** Splits a read into conditions, one for each task. */
final class Partitions {
  static final Option<Rendered> COLUMN =
      Option.text("partitionColumn", "A column of numbers, dates or times to split the read by.");
  static final Option<Rendered> LOWER =
      Option.text("lowerBound", "Where the even split starts; the column's least by default.");
  static final Option<Rendered> UPPER =
      Option.text("upperBound", "Where it ends. Rows outside the bounds are read too.");
  static final Option<Integer> COUNT =
      Option.count("numPartitions", "The number of parts that partitionColumn makes.", 1);
  static final Option<Rendered> PREDICATES =
      Option.text("prePtnArray", "Conditions in the database's SQL, each of which is one part.");
  static final Option<Rendered> DELIMITER =
      Option.text("prePtnDelimiter", "What stands between those conditions; a comma by default.");

  private static final int MOST_PARTS = 10_000;

  private final Invocation invocation;
  private final Options given;

  Partitions(Invocation invocation) {
    this.invocation = invocation;
    this.given = invocation.options();
    if (given.find(COLUMN).isPresent()) {
      if (given.find(PREDICATES).isPresent()) {
        throw new ScriptException(
            invocation.placeOf(PREDICATES), "give either prePtnArray or partitionColumn");
      }
      if (invocation.required(COUNT) > MOST_PARTS) {
        throw new ScriptException(
            invocation.placeOf(COUNT), "a read has at most %d parts".formatted(MOST_PARTS));
      }
    } else if (given.find(LOWER).or(() -> given.find(UPPER)).isPresent()) {
      invocation.required(COLUMN);
    }
    if (given.find(PREDICATES).isPresent() && predicates().isEmpty()) {
      throw new ScriptException(invocation.placeOf(PREDICATES), "this lists no condition");
    }
  }

  private List<Sql> predicates() {
    String delimiter = given.find(DELIMITER).map(Rendered::text).orElse("");
    return Splitter.on(delimiter.isEmpty() ? "," : delimiter)
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(invocation.required(PREDICATES).text())
        .map(Sql::of)
        .toList();
  }

  /**
   * Conditions of the user's own may overlap, so a row looked up by key need not be in just one.
   */
  boolean areUsersOwn() {
    return given.find(PREDICATES).isPresent();
  }

  List<Sql> of(Link link, String from, List<Field> fields) throws SQLException {
    if (areUsersOwn()) {
      return predicates();
    }
    if (given.find(COLUMN).isEmpty()) {
      return List.of(Sql.all(List.of()));
    }
    Field field = Columns.named(fields, invocation.required(COLUMN));
    String column = link.quote(field.name());
    List<Object> cuts = cuts(link, from, field);
    List<Sql> parts = new ArrayList<>();
    for (int part = 0; part <= cuts.size(); part++) {
      List<Sql> limits = new ArrayList<>();
      if (part > 0) {
        limits.add(Sql.of(column + " >= ?", cuts.get(part - 1)));
      }
      if (part < cuts.size()) {
        String nulls = part == 0 ? " or " + column + " is null" : "";
        limits.add(Sql.of(column + " < ?" + nulls, cuts.get(part)));
      }
      parts.add(Sql.all(limits));
    }
    return List.copyOf(parts);
  }

  /** Wherever the cuts fall, each row is in one part; so whole numbers and seconds will do. */
  private List<Object> cuts(Link link, String from, Field field) throws SQLException {
    boolean isTime = Set.of(Kind.DATE, Kind.WALL_TIME, Kind.INSTANT).contains(field.kind());
    if (!isTime && !(field.type() instanceof NumericType)) {
      throw new ScriptException(
          invocation.placeOf(COLUMN),
          field.describe() + " holds no numbers, dates or times; split it with prePtnArray");
    }
    Optional<BigDecimal> lower = bound(link, LOWER, "min", from, field, isTime);
    Optional<BigDecimal> upper = bound(link, UPPER, "max", from, field, isTime);
    if (lower.isEmpty() || upper.isEmpty()) {
      return List.of();
    }
    BigDecimal span = upper.get().subtract(lower.get());
    if (span.signum() < 0 && given.find(LOWER).isPresent() && given.find(UPPER).isPresent()) {
      throw new ScriptException(invocation.placeOf(UPPER), "upperBound is below lowerBound");
    }
    int count = invocation.required(COUNT);
    return IntStream.range(1, count)
        .mapToObj(part ->
            span.multiply(BigDecimal.valueOf(part))
                .divide(BigDecimal.valueOf(count), 0, RoundingMode.CEILING)
                .add(lower.get())
                .longValue())
        .filter(cut -> !field.addsCenturyTo(cut))
        .sorted()
        .map(cut -> isTime ? time(cut, field.kind()) : (Object) cut)
        .distinct()
        .toList();
  }

  /** A time with a zone is bound with one, so that the cuts stay in order when clocks change. */
  private static Object time(long seconds, Kind kind) {
    LocalDateTime time = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
    return switch (kind) {
      case DATE -> time.toLocalDate();
      case INSTANT -> time.atOffset(ZoneOffset.UTC);
      default -> time;
    };
  }

  private Optional<BigDecimal> bound(
      Link link, Option<Rendered> option, String extreme, String from, Field field, boolean isTime)
      throws SQLException {
    Optional<Rendered> written = given.find(option);
    if (written.isEmpty()) {
      String query = "select %s(%s) from %s".formatted(extreme, link.quote(field.name()), from);
      return link.firstRow(Sql.of(query)).flatMap(row -> onOneScale(row.get(0), isTime));
    }
    return Optional.of(
        onOneScale(written.get().text().strip(), isTime)
            .orElseThrow(() ->
                new ScriptException(
                    written.get().position(),
                    "'%s' is no bound for %s".formatted(written.get(), field.describe()))));
  }

  private static Optional<BigDecimal> onOneScale(String text, boolean isTime) {
    try {
      if (!isTime) {
        return Optional.of(new BigDecimal(text));
      }
      TemporalAccessor time =
          DateTimeFormatter.ofPattern("uuuu-MM-dd[ HH:mm[:ss]]")
              .parse(text.replace('T', ' '), new ParsePosition(0));
      LocalTime ofDay = time.query(TemporalQueries.localTime());
      return Optional.of(
          BigDecimal.valueOf(
              LocalDate.from(time)
                  .toEpochSecond(ofDay == null ? LocalTime.MIDNIGHT : ofDay, ZoneOffset.UTC)));
    } catch (NumberFormatException | DateTimeException neither) {
      return Optional.empty();
    }
  }
}
