package dev.weir.engine;

import dev.weir.engine.catalyst.results.ResultRows;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.results.Column;
import dev.weir.lang.run.Scope;
import dev.weir.lang.run.VariableStore;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** What a session holds. */
public record Contents(List<Table> tables, List<Variable> variables, List<Function> functions) {
  /** A temporary table. */
  public record Table(String name, boolean stream, List<Column> columns) {}

  /** A variable that outlives its script, with any secret in its value masked. */
  public record Variable(String name, Scope scope, String value) {}

  /** A registered function. */
  public record Function(String name, Scope scope) {}

  static Contents of(
      Workspace workspace, VariableStore own, VariableStore shared, Secrets secrets) {
    SortedMap<String, Variable> variables = new TreeMap<>();
    for (Scope scope : List.of(Scope.APPLICATION, Scope.SESSION)) {
      (scope == Scope.SESSION ? own : shared)
          .previews()
          .forEach(
              (name, value) -> variables.put(name, new Variable(name, scope, secrets.mask(value))));
    }
    return new Contents(
        workspace.sql().temporaryTableNames().stream()
            .filter(name -> !name.equals("command"))
            .sorted()
            .flatMap(
                name -> workspace.sql().findTemporary(name).map(rows -> table(name, rows)).stream())
            .toList(),
        List.copyOf(variables.values()),
        workspace.functions().scopes().entrySet().stream()
            .map(function -> new Function(function.getKey(), function.getValue()))
            .toList());
  }

  private static Table table(String name, Dataset<Row> rows) {
    return new Table(name, rows.isStreaming(), ResultRows.columnsOf(rows));
  }
}
