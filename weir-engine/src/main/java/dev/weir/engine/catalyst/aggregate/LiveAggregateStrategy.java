package dev.weir.engine.catalyst.aggregate;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.calls.AggregateCall;
import dev.weir.engine.catalyst.comet.NativeOperators;
import dev.weir.engine.catalyst.lift.LiftedAggregate;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.FastPaths;
import dev.weir.engine.runtime.aggregate.Phase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SessionWindow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.optimizer.NormalizeFloatingNumbers$;
import org.apache.spark.sql.catalyst.planning.PhysicalAggregation;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.UnsafeRowUtils;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.internal.SQLConf;
import scala.Tuple4;
import scala.collection.immutable.Seq;

/**
 * Plans a grouping that has a user's aggregate with {@link LiveAggregateExec}, its built-ins too.
 *
 * <pre>
 * usually:        partial, shuffle, result
 * with no merge:  result, which shuffles the rows itself
 * with distinct:  partial and merged by keys and distinct values; then partial, shuffle, result
 * </pre>
 *
 * Arguments and results are left to ordinary projections below and above.
 */
public final class LiveAggregateStrategy extends SparkStrategy {
  public static final String MEMORY_SETTING = "weir.aggregate.maxBytes";

  /** A phase's plan, with its keys and its steps as the next phase reads them. */
  private record Planned(SparkPlan plan, List<NamedExpression> keys, List<PlannedCall> steps) {
    Planned then(Phase.Output output) {
      return phase(plan, keys, steps, output);
    }
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof Aggregate)
        || plan.isStreaming()
        || !FastPaths.areOn()
        || NativeOperators.areAll(plan)) {
      return seq(List.of());
    }
    Tuple4<Seq<NamedExpression>, Seq<AggregateExpression>, Seq<NamedExpression>, LogicalPlan>
        parts = PhysicalAggregation.unapply(plan).get();
    List<NamedExpression> keys = list(parts._1());
    List<AggregateExpression> calls = list(parts._2());
    if (calls.stream()
            .map(AggregateExpression::aggregateFunction)
            .noneMatch(function -> isUsers(function, keys))
        || !isSupported(keys, calls)) {
      return seq(List.of());
    }
    SparkPlan grouped =
        plan(
            keys.stream().map(LiveAggregateStrategy::normalized).toList(),
            calls,
            planLater(parts._4()));
    return seq(List.of(new ProjectExec(parts._3(), grouped)));
  }

  /** With no keys, Spark's own operator keeps built-ins in variables, which nothing beats. */
  private static boolean isUsers(Expression function, List<NamedExpression> keys) {
    return function instanceof AggregateCall
        || (!keys.isEmpty() && LiftedAggregate.isPart(function));
  }

  /**
   * Keys that equal without equal bytes, sessions, and ordered aggregates stay with Spark's
   * operators.
   */
  private static boolean isSupported(List<NamedExpression> keys, List<AggregateExpression> calls) {
    Stream<Expression> compared =
        Stream.concat(keys.stream().map(Expression.class::cast), distinctValues(calls).stream());
    return compared.allMatch(key -> UnsafeRowUtils.isBinaryStable(key.dataType()))
        && keys.stream().noneMatch(key -> key.metadata().contains(SessionWindow.marker()))
        && calls.stream().noneMatch(call -> call.isDistinct() && call.filter().isDefined())
        && calls.stream()
            .map(AggregateExpression::aggregateFunction)
            .allMatch(PlannedCall::isSupported);
  }

  private static List<Expression> distinctValues(List<AggregateExpression> calls) {
    Map<Expression, Expression> values = new LinkedHashMap<>();
    calls.stream()
        .filter(AggregateExpression::isDistinct)
        .flatMap(call -> list(call.aggregateFunction().children()).stream())
        .filter(child -> !child.foldable())
        .forEach(child -> values.putIfAbsent(child.canonicalized(), child));
    return List.copyOf(values.values());
  }

  private static SparkPlan plan(
      List<NamedExpression> keys, List<AggregateExpression> calls, SparkPlan input) {
    if (calls.stream().anyMatch(AggregateExpression::isDistinct)) {
      return planDistinct(keys, calls, input);
    }
    FusedParts lifted = new FusedParts(calls);
    return lifted.spread(finish(input, keys, lifted.steps(calls)));
  }

  private static SparkPlan finish(
      SparkPlan input, List<NamedExpression> keys, List<PlannedCall> steps) {
    return steps.stream().allMatch(step -> step.aggregation().canMerge())
        ? phase(input, keys, steps, Phase.Output.PARTIAL).then(Phase.Output.RESULT).plan
        : phase(input, keys, steps, Phase.Output.RESULT).plan;
  }

  /** The optimizer has left at most one set of distinct values. */
  private static SparkPlan planDistinct(
      List<NamedExpression> keys, List<AggregateExpression> calls, SparkPlan input) {
    Map<Expression, Expression> columns = new HashMap<>();
    List<NamedExpression> keysAndValues = new ArrayList<>(keys);
    for (Expression value : distinctValues(calls)) {
      NamedExpression column = normalized(named(value));
      keysAndValues.add(column);
      columns.put(value.canonicalized(), column.toAttribute());
    }
    List<PlannedCall> regular =
        calls.stream()
            .filter(call -> !call.isDistinct())
            .map(call -> PlannedCall.of(call, UnaryOperator.identity()).ableToMerge())
            .toList();
    Planned deduplicated =
        phase(input, keysAndValues, regular, Phase.Output.PARTIAL).then(Phase.Output.MERGED);

    List<PlannedCall> steps = new ArrayList<>(deduplicated.steps);
    calls.stream()
        .filter(AggregateExpression::isDistinct)
        .forEach(call ->
            steps.add(
                PlannedCall.of(call, value -> columns.getOrDefault(value.canonicalized(), value))));
    return finish(deduplicated.plan, deduplicated.keys.subList(0, keys.size()), steps);
  }

  private static Planned phase(
      SparkPlan input, List<NamedExpression> keys, List<PlannedCall> steps, Phase.Output output) {
    List<NamedExpression> columns = new ArrayList<>(keys);
    List<Attribute> produced =
        new ArrayList<>(keys.stream().map(NamedExpression::toAttribute).toList());
    List<NamedExpression> keyColumns = List.copyOf(produced);
    List<Phase.Call> calls = new ArrayList<>();
    List<PlannedCall> next = new ArrayList<>();
    for (PlannedCall step : steps) {
      calls.add(new Phase.Call(step.aggregation(), step.input(), columns.size()));
      step.inputs()
          .forEach(expression ->
              columns.add(
                  expression instanceof Attribute column && !columns.contains(column)
                      ? column
                      : named(expression)));
      Attribute column =
          output == Phase.Output.RESULT
              ? step.result()
              : Expressions.attribute(
                  step.aggregation().name(), step.aggregation().storedType(), false);
      produced.add(column);
      next.add(step.readingStateFrom(column));
    }
    long mostBytes =
        JavaUtils.byteStringAsBytes(
            SQLConf.get().getConfString(MEMORY_SETTING, Long.toString(Long.MAX_VALUE)));
    boolean addsRows =
        output == Phase.Output.RESULT
            && steps.stream().noneMatch(step -> step.input() == Phase.Input.STORED_STATE);
    Phase phase =
        new Phase(
            keyColumns.stream().map(key -> ((Expression) key).dataType()).toList(),
            calls,
            output,
            mostBytes,
            addsRows
                ? AddLoops.forRows(
                    calls,
                    columns.stream().map(column -> ((Expression) column).dataType()).toList())
                : null);
    SparkPlan child =
        columns.equals(list(input.output())) ? input : new ProjectExec(seq(columns), input);
    return new Planned(new LiveAggregateExec(phase, seq(produced), child), keyColumns, next);
  }

  private static NamedExpression named(Expression expression) {
    return Expressions.alias(
        expression,
        expression instanceof NamedExpression named ? named.name() : "argument",
        NamedExpression.newExprId());
  }

  /** Zero and negative zero are one key, and so are all NaNs. */
  private static NamedExpression normalized(NamedExpression key) {
    Expression normal = NormalizeFloatingNumbers$.MODULE$.normalize((Expression) key);
    return normal instanceof NamedExpression named
        ? named
        : Expressions.alias(normal, key.name(), key.exprId());
  }
}
