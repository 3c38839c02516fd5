package dev.weir.engine.catalyst.calls;

import static dev.weir.engine.runtime.Scala.list;

import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.classic.ExpressionUtils;

/** Calls a function on a table's columns without giving it a name in the session. */
public final class Columns {
  private Columns() {}

  public static Column call(
      Dataset<Row> table, String name, FunctionDefinition function, Column... arguments) {
    Project resolved = (Project) table.select(arguments).queryExecution().analyzed();
    List<Expression> values =
        list(resolved.projectList()).stream()
            .map(column -> column instanceof Alias alias ? alias.child() : (Expression) column)
            .toList();
    return ExpressionUtils.column(function.resolve(new Call(name, values)).expression);
  }
}
