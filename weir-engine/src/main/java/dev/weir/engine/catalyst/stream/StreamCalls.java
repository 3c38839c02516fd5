package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.aggregate.PlannedCall;
import dev.weir.engine.catalyst.lift.LiftedAggregate;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.aggregate.Aggregation;
import dev.weir.engine.runtime.aggregate.ExactSum;
import dev.weir.engine.runtime.aggregate.RankedInputs;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Descending$;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceableAggregate;
import org.apache.spark.sql.catalyst.expressions.SortDirection;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.CountIf;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;

/**
 * Adapts a query's aggregates to what a stream needs of them: to merge, to take rows back, or to be
 * distinct.
 */
record StreamCalls(LogicalPlan node, boolean retracts, boolean mergesSessions) {
  PlannedCall adapt(AggregateExpression written) {
    if (written.aggregateFunction() instanceof CountIf count
        && written.filter().isEmpty()
        && !written.isDistinct()) {
      // A call whose filter lets nothing in is left out of the states that are shuffled.
      return adapt(
          new AggregateExpression(
              new Count(seq(List.of(Expressions.literal(1)))),
              written.mode(),
              false,
              scala.Option.apply(count.child()),
              written.resultId()));
    }
    Expression function = written.aggregateFunction();
    while (function instanceof RuntimeReplaceableAggregate shorthand) {
      function = shorthand.replacement();
    }
    if (!(function instanceof AggregateFunction runnable) || !PlannedCall.isSupported(runnable)) {
      throw StreamPlan.refuse(
          node,
          "the aggregate "
              + written.aggregateFunction().prettyName()
              + " cannot run on a stream in this form");
    }
    Optional<PlannedCall> own =
        written.isDistinct() ? Optional.empty() : ownForm(runnable, written);
    if (own.isPresent()) {
      return own.get();
    }
    PlannedCall call =
        PlannedCall.of(
            new AggregateExpression(
                runnable,
                written.mode(),
                written.isDistinct(),
                written.filter(),
                written.resultId()),
            written.isDistinct()
                ? value -> GroupingKeys.comparable(node, value)
                : UnaryOperator.identity());
    boolean keepsInputs =
        written.isDistinct()
            || (retracts && !call.aggregation().canRetract())
            || (mergesSessions && !call.aggregation().canMergeSessions());
    if (keepsInputs) {
      return call.countingInputs(written.isDistinct(), retracts);
    }
    // With a merge, rows are added up before the shuffle. What is checkpointed stays the same.
    return retracts || mergesSessions
        ? call
        : new PlannedCall(
            LiftedAggregate.withMerge(call.aggregation(), list(runnable.children())),
            call.input(),
            call.inputs(),
            call.result());
  }

  /** Spark's own aggregates cannot take a row back, and add decimals slowly. */
  private Optional<PlannedCall> ownForm(AggregateFunction function, AggregateExpression written) {
    List<Expression> arguments = list(function.children());
    BiFunction<Aggregation, Expression, Optional<PlannedCall>> call =
        (aggregation, input) -> Optional.of(PlannedCall.of(written, aggregation, List.of(input)));
    Function<ExactSum.Result, Aggregation> exact =
        result -> new ExactSum(function.prettyName(), result, function.dataType());
    if (retracts && function instanceof Count) {
      Expression counts =
          arguments.stream()
              .<Expression>map(IsNotNull::new)
              .reduce(And::new)
              .orElse(Literal.TrueLiteral());
      return call.apply(
          exact.apply(ExactSum.Result.COUNT),
          Expressions.onlyWhere(counts, Expressions.literal(0L)));
    }
    if (arguments.size() != 1) {
      return Optional.empty();
    }
    Expression value = arguments.get(0);
    boolean checkedSum =
        function instanceof Sum sum && sum.evalContext().evalMode().equals(EvalMode.ANSI());
    if (checkedSum
        && value.dataType() instanceof DecimalType decimal
        && decimal.precision() <= Decimal.MAX_LONG_DIGITS()) {
      return call.apply(exact.apply(ExactSum.Result.SUM), new UnscaledValue(value));
    }
    if (retracts
        && value.dataType() instanceof IntegralType
        && (checkedSum || function instanceof Average)) {
      return call.apply(
          exact.apply(checkedSum ? ExactSum.Result.SUM : ExactSum.Result.AVERAGE),
          new Cast(value, DataTypes.LongType, scala.Option.empty(), EvalMode.ANSI()));
    }
    if (retracts && (function instanceof Min || function instanceof Max)) {
      SortDirection direction = function instanceof Min ? Ascending$.MODULE$ : Descending$.MODULE$;
      SortOrder order =
          new SortOrder(
              new BoundReference(0, value.dataType(), true),
              direction,
              direction.defaultNullOrdering(),
              seq(List.of()));
      return call.apply(
          new RankedInputs(function.prettyName(), List.of(value.dataType()), List.of(order), null),
          value);
    }
    return Optional.empty();
  }
}
