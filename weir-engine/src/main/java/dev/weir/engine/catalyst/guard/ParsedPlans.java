package dev.weir.engine.catalyst.guard;

import static dev.weir.engine.runtime.Scala.partial;

import dev.weir.engine.runtime.Scala;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoDir;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ParsedStatement;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.execution.command.ExplainCommand;

/** Changes parsed statements. */
public final class ParsedPlans {
  private ParsedPlans() {}

  /** Applies a change to every node, those of subqueries, "with" and "explain" too. */
  public static LogicalPlan rewrite(LogicalPlan plan, UnaryOperator<LogicalPlan> change) {
    return plan.transformUpWithSubqueries(
        partial(node -> {
          if (node instanceof ExplainCommand explain) {
            return new ExplainCommand(rewrite(explain.logicalPlan(), change), explain.mode());
          }
          return node instanceof UnresolvedWith with
              ? new UnresolvedWith(
                  with.child(),
                  Scala.each(
                      with.cteRelations(),
                      cte ->
                          new scala.Tuple3<>(
                              cte._1(), (SubqueryAlias) rewrite(cte._2(), change), cte._3())),
                  with.allowRecursion())
              : change.apply(node);
        }));
  }

  /** Tells whether a node changes something, as opposed to giving rows. */
  public static boolean acts(LogicalPlan node) {
    return node instanceof Command
        || node instanceof ParsedStatement
        || node instanceof InsertIntoDir;
  }
}
