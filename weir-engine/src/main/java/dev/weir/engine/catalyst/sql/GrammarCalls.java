package dev.weir.engine.catalyst.sql;

import static dev.weir.engine.runtime.Scala.partial;

import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AnyValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Spark's parser makes three aggregates itself, which would hide users' functions of their names.
 */
final class GrammarCalls {
  private GrammarCalls() {}

  static LogicalPlan byName(LogicalPlan node, Predicate<String> isRegistered) {
    return (LogicalPlan)
        node.transformExpressionsUp(
            partial(part -> {
              if (part instanceof AggregateExpression call) {
                Expression function = call.aggregateFunction();
                boolean isPlain =
                    (function instanceof First first && !first.ignoreNulls())
                        || (function instanceof Last last && !last.ignoreNulls())
                        || (function instanceof AnyValue any && !any.ignoreNulls());
                if (isPlain && isRegistered.test(function.prettyName())) {
                  return UnresolvedFunction$.MODULE$.apply(
                      function.prettyName(), function.children(), false);
                }
              }
              return part;
            }));
  }
}
