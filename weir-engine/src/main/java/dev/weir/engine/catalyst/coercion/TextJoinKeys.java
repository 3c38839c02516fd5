package dev.weir.engine.catalyst.coercion;

import static dev.weir.engine.runtime.Scala.partial;

import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;

/**
 * Where null and false both drop the row, turns "text = number" back into an ordinary equality, so
 * that Spark can join on it by hashing.
 */
public final class TextJoinKeys extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(
        partial(node ->
            node instanceof Join || node instanceof Filter
                ? (LogicalPlan) node.mapExpressions(TextJoinKeys::conjuncts)
                : node));
  }

  private static Expression conjuncts(Expression condition) {
    if (condition instanceof And) {
      return condition.mapChildren(TextJoinKeys::conjuncts);
    }
    if (!(condition instanceof TextComparison comparison && comparison.isEquality())
        || comparison.number().foldable()
        || comparison.text().foldable()) {
      return condition;
    }
    Expression number = comparison.number();
    DataType type =
        number.dataType() instanceof IntegralType ? DataTypes.LongType : number.dataType();
    Expression key =
        CurrentOrigin.withOrigin(
            condition.origin(),
            () -> new ExactNumber(comparison.text(), type, ExactNumber.Use.KEY));
    return new EqualTo(key, new Cast(number, type, scala.Option.empty()));
  }
}
