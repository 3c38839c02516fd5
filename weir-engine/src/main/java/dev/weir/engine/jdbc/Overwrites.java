package dev.weir.engine.jdbc;

import dev.weir.engine.runtime.jdbc.DatabaseException;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.engine.runtime.jdbc.TableName;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** Refuses to empty a table if that would change another. */
final class Overwrites {
  private Overwrites() {}

  static void requireContained(Link link, TableName table) throws SQLException {
    String kind = kindOf(link, table);
    if (StringUtils.containsAny(kind, "view", "synonym", "alias", "foreign")) {
      throw new DatabaseException(
          "overwriting the %s %s would delete the rows of the table behind it; name that table, or use save append"
              .formatted(kind, table));
    }
    Optional<String> other = link.dialect().changedByEmptying(link, table);
    if (other.isPresent()) {
      throw new DatabaseException(
          "overwriting %s would also delete or change the rows of %s, which refers to it or inherits from it; use save append with idCols"
              .formatted(table, other.get()));
    }
  }

  private static String kindOf(Link link, TableName table) throws SQLException {
    DatabaseMetaData catalog = link.connection().getMetaData();
    try (ResultSet found =
        catalog.getTables(table.catalogIn(link), table.schemaIn(link), table.name(), null)) {
      while (found.next()) {
        // The names were taken as patterns.
        if (table.isNamedBy(found, "TABLE", link)) {
          return found.getString("TABLE_TYPE").toLowerCase(Locale.ROOT);
        }
      }
    }
    return "table";
  }
}
