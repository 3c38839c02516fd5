package dev.weir.engine.jdbc;

import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.engine.runtime.jdbc.TableName;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.text.Rendered;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The table that a path names: words with dots between them, any of which may be quoted. */
final class TablePath {
  private static final String PART = "\"(?:[^\"]|\"\")+\"|[^.\"()]+";
  private static final Pattern PATH =
      Pattern.compile("(?:%1$s)(?:\\.(?:%1$s)){0,2}".formatted(PART));

  private final Rendered path;

  TablePath(Rendered path) {
    if (path.text().isBlank() || !PATH.matcher(path.text()).matches()) {
      throw new ScriptException(
          path.position(),
          "'%s' is not the name of a table".formatted(path),
          "write table or schema.table; a query goes in the option directQuery");
    }
    this.path = path;
  }

  /** A word without quotes means what it would in the database's own SQL. */
  TableName in(Link link) throws SQLException {
    List<String> parts = new ArrayList<>();
    Matcher part = Pattern.compile(PART).matcher(path.text());
    while (part.find()) {
      String written = part.group();
      parts.add(
          written.startsWith("\"")
              ? written.substring(1, written.length() - 1).replace("\"\"", "\"")
              : TableName.folded(written, link));
    }
    return new TableName(parts);
  }

  /** Returns its name for an authorizer. */
  String qualified(Login login) {
    return login.name() + "/" + path;
  }

  ScriptException notFound(Link link) throws SQLException {
    TableName name = in(link);
    List<String> tables = new ArrayList<>();
    try (ResultSet all =
        link.connection()
            .getMetaData()
            .getTables(
                link.connection().getCatalog(),
                name.schema().orElse(link.connection().getSchema()),
                "%",
                new String[] {"TABLE", "VIEW"})) {
      while (all.next()) {
        tables.add(all.getString("TABLE_NAME"));
      }
    }
    Diagnostic unknown =
        new Diagnostic(path.position(), Suggestions.unknown("table", name.name(), tables))
            .withNote("looked for in " + link.database());
    return new ScriptException(
        tables.stream().anyMatch(name.name()::equalsIgnoreCase)
            ? unknown.withNote("a name in double quotes keeps its letter case")
            : unknown);
  }

  @Override
  public String toString() {
    return path.text();
  }
}
