package dev.weir.engine.catalyst.aggregate;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.lift.LiftedAggregate;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.aggregate.Phase;
import dev.weir.engine.runtime.aggregate.Totals;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.NumericType;

/** Plans the built-ins that users' aggregates were lifted to as one {@link Totals}. */
final class FusedParts {
  private final List<AggregateExpression> parts;
  private final List<Expression> arguments = new ArrayList<>();
  private final PlannedCall fused;

  FusedParts(List<AggregateExpression> calls) {
    parts =
        calls.stream()
            .filter(call -> LiftedAggregate.isPart(call.aggregateFunction()))
            .limit(Totals.MOST)
            .toList();
    List<Totals.Total> each = parts.stream().map(this::totalOf).toList();
    Totals totals = new Totals(each, arguments.stream().map(Expression::dataType).toList());
    fused =
        new PlannedCall(
            totals,
            Phase.Input.ARGUMENTS,
            arguments,
            Expressions.attribute("totals", totals.resultType(), false));
  }

  private Totals.Total totalOf(AggregateExpression call) {
    Expression function = call.aggregateFunction();
    Expression argument = function.children().head();
    if (!(argument.dataType() instanceof NumericType)) {
      // It is only counted, and need not be copied into a batch.
      argument = Expressions.onlyWhere(new IsNotNull(argument), Expressions.literal(1));
    }
    if (call.filter().isDefined()) {
      argument = Expressions.onlyWhere(call.filter().get(), argument);
    }
    if (!arguments.contains(argument)) {
      arguments.add(argument);
    }
    Totals.Kind kind =
        function instanceof Count
            ? Totals.Kind.COUNT
            : function instanceof Sum
                ? Totals.Kind.SUM
                : function instanceof Min ? Totals.Kind.MIN : Totals.Kind.MAX;
    return new Totals.Total(
        kind, arguments.indexOf(argument), function.dataType() instanceof FractionalType);
  }

  /** Returns the steps for all of a grouping's calls. */
  List<PlannedCall> steps(List<AggregateExpression> calls) {
    return Stream.concat(
            calls.stream()
                .filter(call -> !parts.contains(call))
                .map(call -> PlannedCall.of(call, UnaryOperator.identity())),
            parts.isEmpty() ? Stream.empty() : Stream.of(fused))
        .toList();
  }

  /** Gives each built-in its own column again. */
  SparkPlan spread(SparkPlan grouped) {
    if (parts.isEmpty()) {
      return grouped;
    }
    List<NamedExpression> columns = new ArrayList<>(Scala.list(grouped.output()));
    columns.remove(fused.result());
    for (int index = 0; index < parts.size(); index++) {
      Attribute column = parts.get(index).resultAttribute();
      Expression total = new GetStructField(fused.result(), index, scala.Option.empty());
      columns.add(Expressions.inPlaceOf(column, Expressions.cast(total, column.dataType())));
    }
    return new ProjectExec(seq(columns), grouped);
  }
}
