package dev.weir.engine.tables;

import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Transform;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Names the tables that some SQL reads. */
public final class SyntaxAnalyzeExt implements Transform {
  private static final Option<Rendered> SQL =
      Option.text("sql", "The statement, which is not run.");
  private static final Option<Boolean> ACTION =
      Option.choice(
          "action", "What to find; there is only this one.", Map.of("extractTables", true));

  @Override
  public String name() {
    return "SyntaxAnalyzeExt";
  }

  @Override
  public String description() {
    return "The tables that a SQL statement reads, one in each row.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(SQL, ACTION);
  }

  @Override
  public Step run(Invocation invocation, Rendered table) {
    Rendered sql = invocation.required(SQL);
    invocation.caller().checkSql(sql);
    return Step.of(workspace ->
        Optional.of(
            workspace.textTable(
                List.of("tableName"),
                workspace.sql().parse(sql.text(), (format, path) -> path).tablesRead().stream()
                    .map(List::of)
                    .toList())));
  }
}
