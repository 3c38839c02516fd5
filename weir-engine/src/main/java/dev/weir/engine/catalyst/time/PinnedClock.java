package dev.weir.engine.catalyst.time;

import static dev.weir.engine.runtime.Scala.partial;

import dev.weir.engine.catalyst.nodes.Expressions;
import java.time.Instant;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.CurrentDate;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestampLike;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LocalTimestamp;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/** Makes {@code current_date()} and its relatives give the script's one moment in batch queries. */
public final class PinnedClock extends Rule<LogicalPlan> {
  /** A Spark local property, so that scripts running side by side each have their own. */
  public static final String PROPERTY = "weir.now";

  private final SparkContext context;

  public PinnedClock(SparkContext context) {
    this.context = context;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    String now = context.getLocalProperty(PROPERTY);
    if (now == null || plan.isStreaming() || !plan.containsPattern(TreePattern.CURRENT_LIKE())) {
      return plan;
    }
    Instant instant = Instant.parse(now);
    return (LogicalPlan)
        plan.transformAllExpressionsWithSubqueries(partial(expression -> pin(expression, instant)));
  }

  private static Expression pin(Expression expression, Instant now) {
    if (expression instanceof CurrentDate date) {
      return Expressions.literal(now.atZone(date.zoneId()).toLocalDate());
    }
    if (expression instanceof LocalTimestamp local) {
      return Expressions.literal(now.atZone(local.zoneId()).toLocalDateTime());
    }
    return expression instanceof CurrentTimestampLike ? Expressions.literal(now) : expression;
  }
}
