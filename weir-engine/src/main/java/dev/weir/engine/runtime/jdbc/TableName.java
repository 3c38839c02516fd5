package dev.weir.engine.runtime.jdbc;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table's name, with its schema if one was given, spelt as the database stores them. */
public record TableName(List<String> parts) {
  public String name() {
    return parts.getLast();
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
    return rules.storesLowerCaseIdentifiers() ? link.dialect().lowered(word) : word;
  }

  /** What MySQL calls a schema, its drivers call a catalog. */
  public @Nullable String catalogIn(Link link) throws SQLException {
    String current = link.connection().getCatalog();
    return hasSchemas(link) || schema().isEmpty() ? current : schema().get();
  }

  public @Nullable String schemaIn(Link link) throws SQLException {
    return schema().isPresent() ? schema().get() : link.dialect().schemaOf(link, this);
  }

  /** Tells whether a row of a driver's metadata means this table, in the columns with a prefix. */
  public boolean isNamedBy(ResultSet row, String prefix, Link link) throws SQLException {
    String holder = hasSchemas(link) ? schemaIn(link) : catalogIn(link);
    String named = row.getString(prefix + (hasSchemas(link) ? "_SCHEM" : "_CAT"));
    String table = row.getString(prefix + "_NAME");
    return link.connection().getMetaData().supportsMixedCaseQuotedIdentifiers()
        ? name().equals(table) && (holder == null || holder.equals(named))
        : name().equalsIgnoreCase(table) && (holder == null || holder.equalsIgnoreCase(named));
  }

  private static boolean hasSchemas(Link link) throws SQLException {
    return link.connection().getMetaData().supportsSchemasInTableDefinitions();
  }

  public String quoted(Link link) throws SQLException {
    return String.join(".", link.quote(parts));
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}
