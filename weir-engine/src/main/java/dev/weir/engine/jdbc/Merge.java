package dev.weir.engine.jdbc;

import com.google.common.collect.Streams;
import dev.weir.engine.core.Upserts;
import dev.weir.engine.runtime.jdbc.DatabaseException;
import dev.weir.engine.runtime.jdbc.Field;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.engine.runtime.jdbc.MergeSyntax;
import dev.weir.engine.runtime.jdbc.Sql;
import dev.weir.engine.runtime.jdbc.Values;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Upserts through a temporary table, in the caller's transaction.
 *
 * <p>It updates and then inserts. A database's own upsert would demand every required column of a
 * row that exists, and MySQL's would match on any unique key, not only the one that was named.
 */
final class Merge {
  private static final String STAGE = "weir_stage";
  private static final String OP = "weir_op";

  private final Link link;
  private final MergeSyntax syntax;
  private final String table;
  private final List<Field> keyFields;
  private final List<String> columns;
  private final List<String> keys;
  private final String sameKey;

  Merge(Link link, Target target, List<Field> keyFields) throws SQLException {
    this.link = link;
    this.syntax = link.dialect().mergeSyntax().orElseThrow();
    this.table = target.name().quoted(link);
    this.keyFields = keyFields;
    this.columns = link.quote(Columns.names(target.fields()));
    this.keys = link.quote(Columns.names(keyFields));
    this.sameKey = each(keys, "t.%1$s = s.%1$s", " and ");
  }

  /**
   * Applies rows, and refuses a key that repeats. With an order, a row that is greater in it stays.
   */
  void upsert(Values rows, Optional<Field> order, int batchSize) throws SQLException {
    stage(columns, String.join(", ", columns), rows, batchSize);
    refuseRepeats("1 = 1");
    update(
        order.isEmpty()
            ? "1 = 1"
            : "(t.%1$s is null or t.%1$s <= s.%1$s)".formatted(link.quote(order.get().name())));
    insert("1 = 1");
  }

  /**
   * Applies what {@link Upserts#netChanges} gives, with the symbol last.
   *
   * @param insertsOnce whether a key that is inserted cannot be in the table yet
   */
  void apply(Values changes, boolean insertsOnce, int batchSize) throws SQLException {
    stage(
        Stream.concat(columns.stream(), Stream.of(OP)).toList(),
        "%s, '%s' as %s".formatted(String.join(", ", columns), Upserts.UPDATE, OP),
        changes,
        batchSize);
    String stays = "s.%s <> '%s'".formatted(OP, Upserts.DELETE);
    refuseRepeats(stays);
    link.execute(syntax.delete().formatted(table, STAGE, sameKey, is(Upserts.DELETE)));
    if (insertsOnce) {
      refuseAny(
          "join %s t on %s where %s".formatted(table, sameKey, is(Upserts.INSERT)),
          Upserts.NOT_A_KEY);
    }
    update(stays);
    insert(stays);
  }

  private static String is(String symbol) {
    return "s.%s = '%s'".formatted(OP, symbol);
  }

  private void stage(List<String> staged, String selected, Values rows, int batchSize)
      throws SQLException {
    String shape = "select %s from %s where 1 = 0".formatted(selected, table);
    link.execute(syntax.createStage().formatted(STAGE, shape));
    link.dialect().insert(link, STAGE, staged, rows, batchSize);
    for (String statement : syntax.afterLoading()) {
      link.execute(statement.formatted(STAGE, String.join(", ", keys)));
    }
  }

  /** Keys that Spark tells apart may be one to the database, by its collation or their type. */
  private void refuseRepeats(String condition) throws SQLException {
    refuseAny(
        "where %s group by %s having count(*) > 1".formatted(condition, each(keys, "s.%s", ", ")),
        "is in more than one row, as the database compares keys; remove the repeats, or let the option orderCol pick the winner");
  }

  private void refuseAny(String rest, String problem) throws SQLException {
    Optional<List<String>> key =
        link.firstRow(
            Sql.of("select %s from %s s %s".formatted(each(keys, "s.%s", ", "), STAGE, rest)));
    if (key.isPresent()) {
      String described =
          Streams.zip(
                  keyFields.stream(),
                  key.get().stream(),
                  (field, value) -> field.name() + "=" + value)
              .collect(Collectors.joining(", "));
      throw new DatabaseException("the key " + described + " " + problem);
    }
  }

  private void update(String condition) throws SQLException {
    List<String> others = columns.stream().filter(column -> !keys.contains(column)).toList();
    if (!others.isEmpty()) {
      String assignments = each(others, syntax.assignment(), ", ");
      link.execute(syntax.update().formatted(table, STAGE, sameKey, condition, assignments));
    }
  }

  /** MySQL refuses an insert that leaves a required column out, even if it has no rows. */
  private void insert(String condition) throws SQLException {
    String newRows =
        "from %s s left join %s t on %s where t.%s is null and %s"
            .formatted(STAGE, table, sameKey, keys.get(0), condition);
    if (link.firstRow(Sql.of("select 1 " + newRows + " limit 1")).isPresent()) {
      link.execute(
          "insert into %s (%s) select %s %s"
              .formatted(table, String.join(", ", columns), each(columns, "s.%s", ", "), newRows));
    }
  }

  private static String each(List<String> columns, String format, String between) {
    return columns.stream().map(format::formatted).collect(Collectors.joining(between));
  }
}
