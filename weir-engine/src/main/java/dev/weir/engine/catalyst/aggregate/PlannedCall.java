package dev.weir.engine.catalyst.aggregate;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.calls.AggregateCall;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.aggregate.Aggregation;
import dev.weir.engine.runtime.aggregate.BuiltInAggregation;
import dev.weir.engine.runtime.aggregate.CountedInputs;
import dev.weir.engine.runtime.aggregate.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.types.DataType;

/**
 * An aggregate of a query, a user's or Spark's, as an {@link Aggregation} and the expressions that
 * feed it.
 */
public record PlannedCall(
    Aggregation aggregation, Phase.Input input, List<Expression> inputs, Attribute result) {
  /** Tells whether Weir's operators can run it. An ordered aggregate needs Spark's. */
  public static boolean isSupported(AggregateFunction function) {
    return (function instanceof DeclarativeAggregate || function instanceof ImperativeAggregate)
        && !function.children().exists(child -> child instanceof SortOrder);
  }

  /** Reads a call, whose arguments come from wherever {@code source} says. */
  public static PlannedCall of(AggregateExpression call, UnaryOperator<Expression> source) {
    AggregateFunction function = call.aggregateFunction();
    List<Expression> inputs = new ArrayList<>();
    Aggregation aggregation;
    if (function instanceof AggregateCall user) {
      aggregation = user.aggregation();
      list(function.children()).forEach(argument -> inputs.add(source.apply(argument)));
    } else {
      // Constants stay in place, since a built-in may read them before any row.
      List<Expression> bound = new ArrayList<>();
      for (Expression argument : list(function.children())) {
        bound.add(
            argument.foldable()
                ? argument
                : new BoundReference(inputs.size(), argument.dataType(), argument.nullable()));
        if (!argument.foldable()) {
          inputs.add(source.apply(argument));
        }
      }
      aggregation =
          new BuiltInAggregation((AggregateFunction) function.withNewChildren(seq(bound)));
    }
    return of(call, aggregation, inputs);
  }

  /** Runs a call, with its filter, as this aggregation of these arguments. */
  public static PlannedCall of(
      AggregateExpression call, Aggregation aggregation, List<Expression> arguments) {
    if (call.filter().isEmpty()) {
      return new PlannedCall(aggregation, Phase.Input.ARGUMENTS, arguments, call.resultAttribute());
    }
    // An argument may fail on the very rows that the filter leaves out.
    Expression filter = call.filter().get();
    Stream<Expression> guarded =
        arguments.stream()
            .map(argument ->
                argument instanceof Attribute ? argument : Expressions.onlyWhere(filter, argument));
    return new PlannedCall(
        aggregation,
        Phase.Input.FILTERED_ARGUMENTS,
        Stream.concat(Stream.of(filter), guarded).toList(),
        call.resultAttribute());
  }

  PlannedCall readingStateFrom(Attribute stored) {
    return new PlannedCall(aggregation, Phase.Input.STORED_STATE, List.of(stored), result);
  }

  public PlannedCall ableToMerge() {
    return aggregation.canMerge() ? this : countingInputs(false, false);
  }

  public PlannedCall countingInputs(boolean distinct, boolean retracts) {
    List<DataType> types =
        inputs.stream()
            .skip(input == Phase.Input.FILTERED_ARGUMENTS ? 1 : 0)
            .map(Expression::dataType)
            .toList();
    return new PlannedCall(
        new CountedInputs(aggregation, types, distinct, retracts), input, inputs, result);
  }
}
