package dev.weir.engine.catalyst.delta;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.collect.Streams;
import dev.weir.engine.catalyst.coercion.Assignments;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.DeltaMergeAction;
import org.apache.spark.sql.catalyst.plans.logical.DeltaMergeInto;
import org.apache.spark.sql.catalyst.plans.logical.DeltaUpdateTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.delta.catalog.DeltaTableV2;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructType;

/**
 * Makes SQL's insert, update and merge refuse a value that its Delta column would round or cut. It
 * must see each before Delta's own rules, which add the casts.
 */
final class DeltaAssignments extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return conf().ansiEnabled() ? plan.resolveOperatorsUp(partial(this::checked)) : plan;
  }

  private LogicalPlan checked(LogicalPlan plan) {
    return switch (plan) {
      case V2WriteCommand insert
          when insert.table() instanceof DataSourceV2Relation relation
              && relation.table() instanceof DeltaTableV2
              && insert.query().resolved() ->
          (LogicalPlan)
              insert.withNewQuery(
                  Assignments.checked(insert.query(), relation.schema(), insert.isByName()));
      case DeltaUpdateTable update when update.resolved() -> {
        List<Expression> values =
            Streams.zip(
                    list(update.updateColumns()).stream(),
                    list(update.updateExpressions()).stream(),
                    (column, value) ->
                        Assignments.checked(value, nameOf(column), column.dataType()))
                .toList();
        yield update.copy(update.child(), update.updateColumns(), seq(values), update.condition());
      }
      case DeltaMergeInto merge when merge.resolved() ->
          merge.transformExpressionsUp(
              partial(node ->
                  node instanceof DeltaMergeAction action
                      ? checked(action, merge.target().schema())
                      : node));
      default -> plan;
    };
  }

  private static String nameOf(Expression column) {
    return DeltaUpdateTable.getTargetColNameParts(column, () -> "").mkString(".");
  }

  private Expression checked(DeltaMergeAction action, StructType table) {
    List<String> name = list(action.targetColNameParts());
    return Assignments.find(table, name)
        .map(
            column -> Assignments.checked(action.expr(), String.join(".", name), column.dataType()))
        .map(action::withNewChildInternal)
        .orElse(action);
  }
}
