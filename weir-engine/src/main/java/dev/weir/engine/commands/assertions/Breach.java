package dev.weir.engine.commands.assertions;

import dev.weir.engine.catalyst.results.ResultRows;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.results.TablePrinter;
import dev.weir.lang.run.Condition;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The rows that break a rule; there may be none.
 *
 * @param unit what each row shown stands for
 * @param rule ends a sentence that counts the rows, as in "with a null in id"
 * @param shown the rows that a message shows
 * @param result the rows that the command gives
 */
record Breach(String table, String unit, String rule, Dataset<Row> shown, Dataset<Row> result) {
  private static final int MOST_SHOWN = 10;

  Breach(String table, String unit, String rule, Dataset<Row> rows) {
    this(table, unit, rule, rows, rows);
  }

  /** Returns the rows for which a condition is false or null. */
  static Breach ofCondition(Workspace workspace, Rendered table, Rendered condition) {
    Tables.whole(workspace, table);
    Rendered query = query(workspace.sql().identifier(table.text()), condition);
    String rule = "breaking " + StringUtils.normalizeSpace(condition.text());
    return new Breach(table.text(), "row", rule, workspace.parse(query).run());
  }

  /** Returns the query for a check, which cannot tell a dot in a name from one after a database. */
  static Rendered query(Rendered table, Rendered condition) {
    return query(
        table.text().matches("\\w+\\.\\w+") ? table.text() : Tables.quoted(table.text()),
        condition);
  }

  private static Rendered query(String quotedTable, Rendered condition) {
    return Condition.onColumns("select * from " + quotedTable + " where not ", condition);
  }

  /** Looks for the rows, and describes those it finds. */
  Optional<Diagnostic> find(Position place) {
    long count = shown.count();
    if (count == 0) {
      return Optional.empty();
    }
    StringWriter text = new StringWriter();
    ResultRows.deliver(shown.limit(MOST_SHOWN), new TablePrinter(text));
    List<String> lines = new ArrayList<>(text.toString().lines().toList());
    // The printer's own count would be that of the rows shown.
    lines.removeLast();
    if (count > MOST_SHOWN) {
      lines.add(String.format(Locale.ROOT, "and %,d more", count - MOST_SHOWN));
    }
    String message =
        String.format(
            Locale.ROOT, "'%s' has %,d %s%s %s", table, count, unit, count == 1 ? "" : "s", rule);
    return Optional.of(new Diagnostic(place, message).withNotes(lines));
  }
}
