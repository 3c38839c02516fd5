package dev.weir.engine.catalyst.lift;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.calls.AggregateCall;
import dev.weir.engine.catalyst.calls.ScalarCall;
import dev.weir.engine.catalyst.lift.terms.Lowering;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.FastPaths;
import dev.weir.engine.runtime.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.DeduplicateWithinWatermark;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.collection.immutable.Seq;

/**
 * Replaces calls of users' functions with the expressions that their bytecode amounts to. It runs
 * among the optimizer's own rules, which then fold, prune and push down what it made. A query's
 * names and types have been settled by then.
 */
public final class LiftCalls extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // A correlated subquery comes here again, as a join.
    boolean later = plan instanceof Subquery subquery && subquery.correlated();
    if (later
        || !FastPaths.areOn()
        || !plan.exists(LiftCalls::hasCalls)
        || plan.exists(LiftCalls::keepsSparksState)) {
      return plan;
    }
    return plan.transformUp(partial(node -> hasCalls(node) ? new Operator().lift(node) : node));
  }

  /** Weir's own SQL functions are called in the same way, but are left as they are. */
  static boolean isUsers(ScalarCall call) {
    return !call.method().className().startsWith("dev.weir.engine.runtime.");
  }

  private static boolean isOpen(Expression expression) {
    return expression instanceof ScalarCall call
        && call.standing() == ScalarCall.Standing.OPEN
        && isUsers(call);
  }

  private static boolean hasCalls(LogicalPlan node) {
    return !(node instanceof Command)
        && node.expressions()
            .exists(expression ->
                expression.exists(part -> isOpen(part) || part instanceof AggregateCall));
  }

  /** Spark checkpoints the columns that the optimizer leaves, and lifting could change those. */
  static boolean keepsSparksState(LogicalPlan node) {
    return node.isStreaming()
        && (node instanceof Aggregate
            || node instanceof Distinct
            || node instanceof Deduplicate
            || node instanceof DeduplicateWithinWatermark
            || (node instanceof Join && node.children().forall(LogicalPlan::isStreaming)));
  }

  /** The work on one operator, whose calls share a limit on the code that they add. */
  private static final class Operator {
    private int room = Lowering.MOST_NODES;

    LogicalPlan lift(LogicalPlan node) {
      boolean selects = node instanceof Filter || node instanceof Join;
      LogicalPlan lifted =
          (LogicalPlan) node.mapExpressions(each -> selects ? condition(each) : scalars(each));
      return lifted instanceof Aggregate aggregate ? aggregates(aggregate) : lifted;
    }

    /** Here null and false both drop a row. */
    private Expression condition(Expression condition) {
      if (condition instanceof And || condition instanceof Or) {
        return condition.mapChildren(this::condition);
      }
      Expression asked = condition instanceof Not not ? not.child() : condition;
      if (!isOpen(asked)) {
        return scalars(condition);
      }
      ScalarCall call = (ScalarCall) asked.mapChildren(this::scalars);
      boolean answer = !(condition instanceof Not);
      return attempt(() -> LiftedScalar.of(call).gives(answer), call)
          .orElseGet(() -> answer ? scalar(call) : new Not(scalar(call)));
    }

    /** A lambda is interpreted, which is slower than a call. */
    private Expression scalars(Expression expression) {
      if (expression instanceof LambdaFunction) {
        return expression;
      }
      Expression inner = expression.mapChildren(this::scalars);
      return isOpen(inner) ? scalar((ScalarCall) inner) : inner;
    }

    private Expression scalar(ScalarCall call) {
      return attempt(() -> LiftedScalar.of(call).expression(), call)
          .orElseGet(() -> call.with(ScalarCall.Standing.CALLED, call.children()));
    }

    private Optional<Expression> attempt(Supplier<Expression> lifting, Expression call) {
      try {
        Expression lifted = Refusal.unlessUnreadable(lifting);
        int growth = Lowering.growth(call, lifted);
        if (growth > room) {
          return Optional.empty();
        }
        room -= growth;
        return Optional.of(lifted);
      } catch (Refusal refusal) {
        return Optional.empty();
      }
    }

    private LogicalPlan aggregates(Aggregate node) {
      // The rule runs again and again, so what it added before must count.
      room = 2 * Lowering.MOST_NODES - Lowering.sizeOf(list(node.expressions()));
      List<NamedExpression> computed = new ArrayList<>();
      Map<Expression, Expression> done = new HashMap<>();
      UnaryOperator<Expression> lift =
          part ->
              part instanceof AggregateExpression call
                      && call.aggregateFunction() instanceof AggregateCall
                  ? done.computeIfAbsent(
                      call.deterministic() ? call.canonicalized() : call,
                      first -> aggregate(call, computed))
                  : part;
      Seq<NamedExpression> results =
          Scala.each(
              node.aggregateExpressions(),
              column -> (NamedExpression) ((Expression) column).transformUp(partial(lift)));
      LogicalPlan input =
          computed.isEmpty()
              ? node.child()
              : new Project(
                  seq(
                      Stream.concat(list(node.child().output()).stream(), computed.stream())
                          .toList()),
                  node.child());
      return new Aggregate(node.groupingExpressions(), results, input, node.hint());
    }

    /** Several built-ins read each argument, so one that takes any work is computed beforehand. */
    private Expression aggregate(AggregateExpression call, List<NamedExpression> computed) {
      List<NamedExpression> columns = new ArrayList<>();
      List<Expression> arguments = new ArrayList<>();
      for (Expression argument : list(call.aggregateFunction().children())) {
        if (CallArguments.isFree(argument)) {
          arguments.add(argument);
        } else {
          // An argument may fail on the very rows that the filter leaves out.
          Expression guarded =
              call.filter().isEmpty()
                  ? argument
                  : Expressions.onlyWhere(call.filter().get(), argument);
          NamedExpression column = Expressions.alias(guarded, "argument");
          columns.add(column);
          arguments.add(column.toAttribute());
        }
      }
      Optional<Expression> lifted = attempt(() -> LiftedAggregate.of(call, arguments), call);
      lifted.ifPresent(unused -> computed.addAll(columns));
      return lifted.orElse(call);
    }
  }
}
