package dev.weir.engine.catalyst.python;

import org.apache.spark.sql.catalyst.optimizer.InferFiltersFromConstraints;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Spark's inference of filters, except where a condition calls Python. From {@code f(a.x) and a.x =
 * b.x} it would call f on every row of b, without the conditions that guard it on a.
 */
public final class CarefulInference extends Rule<LogicalPlan> {
  @Override
  public String ruleName() {
    return InferFiltersFromConstraints.ruleName();
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    boolean callsPython =
        plan.exists(node ->
            (node instanceof Filter || node instanceof Join)
                && node.expressions().exists(PythonCall::isIn));
    return callsPython ? plan : InferFiltersFromConstraints.apply(plan);
  }
}
