package dev.weir.engine.catalyst.comet;

import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.Scala;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.optimizer.BooleanSimplification;
import org.apache.spark.sql.catalyst.optimizer.SimplifyConditionals;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalQueryStage;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.collection.immutable.Seq;

/** Rewrites groupings so that Comet can take more of them. */
final class NativeGroupings {
  private NativeGroupings() {}

  static LogicalPlan prepared(Aggregate grouping, Map<LogicalPlan, Footers.Facts> scans) {
    LogicalPlan input = grouping.child();
    while (NativeOperators.passesRows(input)) {
      input = input.children().head();
    }
    Footers.Facts facts = input instanceof LogicalRelation ? scans.get(input) : null;
    LogicalPlan plain =
        facts == null || isTrusted(grouping)
            ? grouping
            : withoutNullTests(grouping, facts.neverNull());
    return plain instanceof Aggregate still ? withResultsApart(still) : plain;
  }

  /** A lifted function is often called after all for a null, which the files may not hold. */
  private static LogicalPlan withoutNullTests(Aggregate grouping, AttributeSet neverNull) {
    LogicalPlan plain =
        (LogicalPlan)
            grouping.transformExpressionsUp(
                partial(part ->
                    part instanceof IsNull test
                            && test.child() instanceof Attribute column
                            && neverNull.contains(column)
                        ? Expressions.literal(false)
                        : part));
    return SimplifyConditionals.apply(BooleanSimplification.apply(plain));
  }

  static boolean isTrusted(LogicalPlan node) {
    return node instanceof LogicalQueryStage stage
        ? stage
            .logicalPlan()
            .find(each -> each instanceof Aggregate)
            .exists(NativeGroupings::isTrusted)
        : Trusted.expressionsOf(node);
  }

  /**
   * Moves what is computed from a grouping's results above it, if only that keeps it from Comet.
   */
  private static LogicalPlan withResultsApart(Aggregate grouping) {
    if (isTrusted(grouping)) {
      return grouping;
    }
    Map<Expression, NamedExpression> parts = new LinkedHashMap<>();
    Seq<NamedExpression> results =
        Scala.each(
            grouping.aggregateExpressions(),
            column -> (NamedExpression) replaced((Expression) column, grouping, parts));
    Aggregate inner =
        new Aggregate(
            grouping.groupingExpressions(), seq(parts.values()), grouping.child(), grouping.hint());
    return isTrusted(inner) ? new Project(results, inner) : grouping;
  }

  private static Expression replaced(
      Expression expression, Aggregate grouping, Map<Expression, NamedExpression> parts) {
    boolean isPart =
        expression instanceof AggregateExpression
            || (!(expression instanceof Alias)
                && !expression.foldable()
                && grouping.groupingExpressions().exists(expression::semanticEquals));
    if (!isPart) {
      return expression.mapChildren(child -> replaced(child, grouping, parts));
    }
    return parts
        .computeIfAbsent(
            expression.canonicalized(),
            first ->
                expression instanceof Attribute key ? key : Expressions.alias(expression, "part"))
        .toAttribute();
  }
}
