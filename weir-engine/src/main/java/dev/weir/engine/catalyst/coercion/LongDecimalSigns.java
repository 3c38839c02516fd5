package dev.weir.engine.catalyst.coercion;

import static dev.weir.engine.runtime.Scala.partial;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.types.Exact;
import java.math.MathContext;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.DecimalType;

/** Keeps all digits in {@code -x} and {@code abs(x)}, where Spark would round a decimal to 34. */
public final class LongDecimalSigns extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.transformAllExpressionsWithSubqueries(partial(LongDecimalSigns::exact));
  }

  private static Expression exact(Expression expression) {
    return (expression instanceof UnaryMinus || expression instanceof Abs)
            && expression.dataType() instanceof DecimalType type
            && type.precision() > MathContext.DECIMAL128.getPrecision()
        ? Expressions.invoke(
            Exact.class,
            expression instanceof Abs ? "abs" : "negate",
            type,
            List.of(expression.children().head()))
        : expression;
  }
}
