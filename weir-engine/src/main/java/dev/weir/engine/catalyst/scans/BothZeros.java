package dev.weir.engine.catalyst.scans;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;

import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a floating-point column's comparison with zero from a file's reader. In SQL the two zeros
 * are equal, but Parquet tells them apart, and would skip the rows that hold the other one.
 */
public final class BothZeros extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.transformUp(
        partial(node ->
            node instanceof Filter && node.exists(BothZeros::readsFiles)
                ? node.transformExpressionsUp(
                    partial(test -> mayMeetZero(test) ? test.mapChildren(BothZeros::hidden) : test))
                : node));
  }

  private static boolean readsFiles(LogicalPlan node) {
    return node instanceof LogicalRelation scan && scan.relation() instanceof HadoopFsRelation;
  }

  private static boolean mayMeetZero(Expression test) {
    if (test instanceof InSet among) {
      return among.hset().exists(BothZeros::isZero);
    }
    return (test instanceof BinaryComparison || test instanceof In)
        && list(test.children()).stream()
            .anyMatch(operand ->
                operand instanceof ScalarSubquery
                    || (operand instanceof Literal given && isZero(given.value())));
  }

  private static boolean isZero(@Nullable Object value) {
    return value instanceof Number number && number.doubleValue() == 0;
  }

  /** Spark hands a reader only comparisons of bare columns. */
  private static Expression hidden(Expression operand) {
    boolean isColumn = operand instanceof Attribute || operand instanceof GetStructField;
    return isColumn
            && (operand.dataType() instanceof DoubleType || operand.dataType() instanceof FloatType)
        ? new UnaryMinus(new UnaryMinus(operand, false), false)
        : operand;
  }
}
