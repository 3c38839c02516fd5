package dev.weir.engine.commands;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** {@code !lastTableName}. */
public final class LastTableNameCommand extends PlainCommand {
  private static final String VARIABLE = "__last_table_name__";

  public LastTableNameCommand() {
    super("lastTableName", "", "Sets " + VARIABLE + " to the table of the statement before it.");
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    if (!arguments.isEmpty()) {
      return Optional.empty();
    }
    // A check stops here, and must know that the variable will exist.
    caller.turn().define(VARIABLE, Text.unknown());
    return Optional.of(
        LastCommand.onPrevious(
            caller,
            (workspace, result) -> {
              String table = result.table().orElseGet(() -> name(result.rows(), workspace));
              caller.turn().define(VARIABLE, Text.ofData(table));
              return Optional.empty();
            }));
  }

  private static String name(Dataset<Row> rows, Workspace workspace) {
    String name = "result_" + UUID.randomUUID().toString().replace("-", "");
    workspace.sql().defineTable(name, rows);
    return name;
  }
}
