package dev.weir.engine.catalyst.jdbc;

import dev.weir.engine.runtime.jdbc.Comparand;
import dev.weir.engine.runtime.jdbc.Database;
import dev.weir.engine.runtime.jdbc.Sql;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.sources.And;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.IsNotNull;
import org.apache.spark.sql.sources.IsNull;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Or;
import org.apache.spark.sql.types.DatetimeType;

/** Finds a condition for the database that every row meets which passes one of Spark's filters. */
final class Pushdown {
  private static final int LONGEST_LIST = 1000;

  private final DatabaseTable table;
  private final Database database;

  Pushdown(DatabaseTable table) {
    this.table = table;
    this.database = table.reading().scan().database();
  }

  Optional<Sql> implied(Filter filter) {
    if (filter instanceof And both) {
      return Optional.of(
          Sql.all(
              Stream.of(both.left(), both.right())
                  .flatMap(side -> implied(side).stream())
                  .toList()));
    }
    if (filter instanceof Or either) {
      return implied(either.left())
          .flatMap(left -> implied(either.right()).map(right -> Sql.any(List.of(left, right))));
    }
    return Stream.of(filter.references())
        .findFirst()
        .flatMap(this::columnCalled)
        .flatMap(column -> implied(filter, column));
  }

  private Optional<Comparand> columnCalled(String reference) {
    return table.reading().columns().keySet().stream()
        .filter(name -> QuotingUtils.quoteIfNeeded(name).equals(reference))
        .findFirst()
        .map(table::column);
  }

  private Optional<Sql> implied(Filter filter, Comparand column) {
    if (filter instanceof IsNotNull) {
      return Optional.of(Sql.of(column.quotedName() + " is not null"));
    }
    if (filter instanceof IsNull) {
      // MySQL's zero dates are read as nulls.
      return Optional.of(Sql.of(column.quotedName() + " is null"))
          .filter(sql -> !(column.field().type() instanceof DatetimeType));
    }
    return switch (filter) {
      case EqualTo equal -> among(column, new Object[] {equal.value()});
      case In in -> among(column, in.values());
      case GreaterThan above -> column.atLeast(internal(above.value()), database);
      case GreaterThanOrEqual from -> column.atLeast(internal(from.value()), database);
      case LessThan below -> column.atMost(internal(below.value()), database);
      case LessThanOrEqual upTo -> column.atMost(internal(upTo.value()), database);
      default -> Optional.empty();
    };
  }

  private Optional<Sql> among(Comparand column, Object[] given) {
    List<Object> values =
        Stream.of(given).filter(Objects::nonNull).map(Pushdown::internal).toList();
    if (column.isEquatable()) {
      return values.size() > LONGEST_LIST
          ? Optional.empty()
          : Optional.of(column.isAmong(values, database));
    }
    return values.size() != 1
        ? Optional.empty()
        : column
            .atLeast(values.get(0), database)
            .flatMap(from ->
                column.atMost(values.get(0), database).map(to -> Sql.all(List.of(from, to))));
  }

  private static Object internal(Object value) {
    return CatalystTypeConverters.convertToCatalyst(value);
  }
}
