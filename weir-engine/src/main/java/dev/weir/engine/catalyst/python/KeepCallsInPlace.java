package dev.weir.engine.catalyst.python;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;
import static java.util.stream.Collectors.toMap;

import dev.weir.engine.catalyst.nodes.Expressions;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.CommonExpressionDef;
import org.apache.spark.sql.catalyst.expressions.CommonExpressionId;
import org.apache.spark.sql.catalyst.expressions.CommonExpressionRef;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.With;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.CountIf;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Writes out {@code between}, {@code nullif} and their like where they hold a Python call. Spark
 * would compute their repeated operand ahead, for every row, whatever condition guards it.
 */
public final class KeepCallsInPlace extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.transformAllExpressionsWithSubqueries(partial(KeepCallsInPlace::writtenOut));
  }

  private static Expression writtenOut(Expression expression) {
    if (expression instanceof CountIf count && PythonCall.isIn(count)) {
      Expression counted = Guards.only(count.child(), Expressions.literal(1));
      return new Count(seq(List.of(counted)));
    }
    if (!(expression instanceof With with && PythonCall.isIn(with) && with.deterministic())) {
      return expression;
    }
    Map<CommonExpressionId, Expression> operands =
        list(with.defs()).stream()
            .collect(toMap(CommonExpressionDef::id, CommonExpressionDef::child));
    return with.child()
        .transformUp(
            partial(part ->
                part instanceof CommonExpressionRef operand
                    ? operands.getOrDefault(operand.id(), part)
                    : part));
  }
}
