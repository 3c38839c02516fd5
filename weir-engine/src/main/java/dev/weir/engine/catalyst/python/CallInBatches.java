package dev.weir.engine.catalyst.python;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.FastPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Gives the Python calls of projections and filters to {@link PythonExec}. It rewrites a finished
 * plan, so that filters and columns have been pushed into the scans as for any function.
 */
public final class CallInBatches extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    return FastPaths.areOn()
            && has(plan, PythonCall.class::isInstance)
            && !has(plan, CallInBatches::asksForFile)
        ? plan.transformUp(partial(CallInBatches::rewrite))
        : plan;
  }

  private static boolean has(SparkPlan plan, Predicate<Expression> wanted) {
    return plan.exists(
        node -> node.expressions().exists(expression -> expression.exists(wanted::test)));
  }

  /** These tell what the scan is reading now, and a batch makes the scan run ahead. */
  private static boolean asksForFile(Expression expression) {
    return expression instanceof InputFileName
        || expression instanceof InputFileBlockStart
        || expression instanceof InputFileBlockLength;
  }

  private static SparkPlan rewrite(SparkPlan node) {
    if (!node.expressions().exists(PythonCall::isIn)) {
      return node;
    }
    if (node instanceof ProjectExec project) {
      Extraction extraction = new Extraction();
      List<Expression> columns =
          list(project.expressions()).stream().map(extraction::rewrite).toList();
      return new ProjectExec(
          seq(columns.stream().map(NamedExpression.class::cast).toList()),
          extraction.planOver(project.child(), columns));
    }
    return node instanceof FilterExec filter ? inStages(filter) : node;
  }

  /** Each condition with a call sees only the rows that those before it let through. */
  private static SparkPlan inStages(FilterExec filter) {
    SparkPlan plan = filter.child();
    List<Expression> waiting = new ArrayList<>();
    for (Expression conjunct : Expressions.conjuncts(filter.condition())) {
      Extraction extraction = new Extraction();
      Expression rewritten = extraction.rewrite(conjunct);
      if (!rewritten.equals(conjunct)) {
        List<Expression> readers = new ArrayList<>(list(filter.output()));
        readers.add(rewritten);
        plan = extraction.planOver(filtered(plan, waiting), readers);
        waiting.clear();
      }
      waiting.add(rewritten);
    }
    return new ProjectExec(seq(list(filter.output())), filtered(plan, waiting));
  }

  private static SparkPlan filtered(SparkPlan input, List<Expression> conjuncts) {
    return Guards.all(conjuncts).<SparkPlan>map(all -> new FilterExec(all, input)).orElse(input);
  }
}
