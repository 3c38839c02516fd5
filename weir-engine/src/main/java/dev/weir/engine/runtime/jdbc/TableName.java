package dev.weir.engine.runtime.jdbc;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A table's name, with its schema if one was given, spelt as the database stores them. */
public record TableName(List<String> parts) {
  public String name() {
    return parts.get(parts.size() - 1);
  }

  public Optional<String> schema() {
    return parts.size() > 1 ? Optional.of(parts.get(parts.size() - 2)) : Optional.empty();
  }

  /** Returns a table of Weir's own in the same schema, named as if it had not been quoted. */
  public TableName sibling(String name, Link link) throws SQLException {
    List<String> all = new ArrayList<>(parts.subList(0, parts.size() - 1));
    all.add(folded(name, link));
    return new TableName(all);
  }

  /** Returns a word as the database stores it when it is written without quotes. */
  public static String folded(String word, Link link) throws SQLException {
    DatabaseMetaData rules = link.connection().getMetaData();
    if (rules.storesUpperCaseIdentifiers()) {
      return word.toUpperCase(Locale.ROOT);
    }
    return rules.storesLowerCaseIdentifiers() ? word.toLowerCase(Locale.ROOT) : word;
  }

  public String quoted(Link link) throws SQLException {
    return String.join(".", link.quote(parts));
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}
