package dev.weir.engine.catalyst.python;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.NaNvl;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Replaces the Python calls in expressions by columns, and plans the operators that fill those.
 * Each call is made on just the rows for which its expression would have reached it.
 */
final class Extraction {
  private record Extracted(Expression guard, PythonCall call, Attribute result) {}

  private final List<Extracted> calls = new ArrayList<>();

  Expression rewrite(Expression expression) {
    return rewrite(expression, Guards.ALWAYS);
  }

  private Expression rewrite(Expression expression, Expression guard) {
    // A guard is evaluated apart from its expression, so it must come out the same twice.
    if (!PythonCall.isIn(expression) || !guard.deterministic() || decidesOtherwise(expression)) {
      return expression;
    }
    List<Expression> children = new ArrayList<>();
    Expression reached = guard;
    for (Expression child : list(expression.children())) {
      boolean branches = expression instanceof If || expression instanceof CaseWhen;
      if (branches && children.size() % 2 == 1) {
        Expression taken = Guards.is(children.getLast(), true);
        children.add(rewrite(child, Guards.both(reached, taken)));
        reached = Guards.both(reached, new Not(taken));
      } else {
        children.add(rewrite(child, reached));
        reached = afterOperand(expression, children.getLast(), reached);
      }
    }
    Expression rewritten = expression.withNewChildren(seq(children));
    return rewritten instanceof PythonCall call ? columnFor(call, guard) : rewritten;
  }

  /**
   * These run their parts per element, or catch their failures, so calls within stay as they are.
   */
  private static boolean decidesOtherwise(Expression expression) {
    return expression instanceof LambdaFunction || expression instanceof TryEval;
  }

  /** Returns the guard of the operand that follows this one. */
  private static Expression afterOperand(Expression parent, Expression operand, Expression guard) {
    if (parent instanceof And || parent instanceof Or) {
      return Guards.both(guard, new Not(Guards.is(operand, parent instanceof Or)));
    }
    if (parent instanceof Coalesce) {
      return Guards.both(guard, new IsNull(operand));
    }
    return parent instanceof NaNvl ? Guards.both(guard, new IsNaN(operand)) : guard;
  }

  private Attribute columnFor(PythonCall call, Expression guard) {
    for (Extracted earlier : calls) {
      boolean covers = earlier.guard.equals(Guards.ALWAYS) || earlier.guard.semanticEquals(guard);
      if (covers && earlier.call.semanticEquals(call)) {
        return earlier.result;
      }
    }
    Attribute result = Expressions.attribute(call.prettyName(), call.dataType(), true);
    calls.add(new Extracted(guard, call, result));
    return result;
  }

  /** Returns the input with the calls' columns, and without those that nothing will read. */
  SparkPlan planOver(SparkPlan input, List<? extends Expression> readers) {
    SparkPlan plan = input;
    for (int index = 0; index < calls.size(); index++) {
      List<Expression> later = new ArrayList<>(readers);
      for (Extracted next : calls.subList(index + 1, calls.size())) {
        later.addAll(List.of(next.guard, next.call));
      }
      AttributeSet needed = AttributeSet.apply(Scala.<Expression>seq(later));
      Extracted step = calls.get(index);
      List<NamedExpression> columns = new ArrayList<>();
      for (Expression argument : list(step.call.children())) {
        columns.add(Expressions.alias(Guards.only(step.guard, argument), "argument"));
      }
      columns.add(Expressions.alias(step.guard, "called"));
      list(plan.output()).stream().filter(needed::contains).forEach(columns::add);
      plan = new PythonExec(step.call.function(), step.result, new ProjectExec(seq(columns), plan));
    }
    return plan;
  }
}
