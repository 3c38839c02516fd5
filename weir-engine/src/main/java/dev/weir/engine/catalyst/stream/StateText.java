package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static java.util.stream.Collectors.joining;

import dev.weir.engine.catalyst.time.WindowsOf;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.types.StringType;

/**
 * Describes an operator's state in words, so that a checkpoint can be compared with a query. No
 * function's code is in it, so that may change between runs.
 */
final class StateText {
  private StateText() {}

  static String of(Object expression) {
    return org.apache.spark.sql.catalyst.util.package$.MODULE$.toPrettySQL(
        expression instanceof Alias alias ? alias.child() : (Expression) expression, false);
  }

  static String typed(List<?> columns) {
    return columns.stream()
        .map(column -> of(column) + " " + ((Expression) column).dataType().catalogString())
        .collect(joining(", ", "(", ")"));
  }

  /**
   * Returns a window's kind and lengths, in microseconds. Spark has turned its own windows into
   * arithmetic, so their constants stand for them.
   */
  static String window(LogicalPlan input, Attribute bound) {
    for (LogicalPlan node : Lineage.nodesOf(input)) {
      if (node instanceof Generate generate
          && generate.producedAttributes().contains(bound)
          && generate.generator() instanceof WindowsOf windows) {
        return windows.windows().toString();
      }
      Optional<Expression> made =
          node instanceof Expand expand
                  && !expand.child().outputSet().contains(bound)
                  && expand.outputSet().contains(bound)
              ? Optional.of(expand.projections().head().head())
              : Lineage.definitionIn(node, bound);
      if (made.isPresent()) {
        return list(made.get().collectLeaves()).stream()
            .filter(leaf -> leaf instanceof Literal && !(leaf.dataType() instanceof StringType))
            .map(Expression::toString)
            .distinct()
            .toList()
            .toString();
      }
    }
    return "";
  }

  /**
   * Returns what lies between an operator and the changing result that it reads. Were that to
   * change, a retraction would take back a row that was never added.
   */
  static String stepsAbove(LogicalPlan input, AttributeSet read) {
    List<String> steps = new ArrayList<>();
    addSteps(input, read, steps);
    return steps.isEmpty() ? "" : " over " + steps;
  }

  private static void addSteps(LogicalPlan node, AttributeSet read, List<String> steps) {
    if (!node.isStreaming() || !node.exists(StreamPlan::groups)) {
      return;
    }
    boolean computes = node instanceof Project || node instanceof Aggregate;
    AttributeSet needed = node instanceof Union ? node.inputSet() : read;
    for (Expression expression : list(node.expressions())) {
      if (computes
          ? expression instanceof Alias alias && read.contains(alias)
          : !(expression instanceof Attribute)) {
        steps.add(of(expression));
        needed = needed.$plus$plus(expression.references());
      }
    }
    if (!StreamPlan.groups(node)) {
      for (LogicalPlan child : list(node.children())) {
        addSteps(child, needed, steps);
      }
    }
  }
}
