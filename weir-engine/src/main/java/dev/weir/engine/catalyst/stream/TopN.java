package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;

import dev.weir.engine.catalyst.aggregate.PlannedCall;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.aggregate.Aggregation;
import dev.weir.engine.runtime.aggregate.FirstRows;
import dev.weir.engine.runtime.aggregate.Phase;
import dev.weir.engine.runtime.aggregate.RankedInputs;
import dev.weir.engine.runtime.stream.GroupOperator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Between;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.IntegralType;

/**
 * Flink's Top-N: {@code row_number()} in a subquery, under a filter that keeps the first few.
 *
 * @param condition what is left of the filter beyond the limit
 */
record TopN(Window node, int limit, Optional<Expression> condition, boolean ranked) {
  /** Returns the Top-N that a filter limits, if it does. */
  static Optional<TopN> under(Filter filter, LogicalPlan root) {
    LogicalPlan below = filter.child();
    for (Optional<LogicalPlan> next = rowsPassedOnBy(below);
        next.isPresent();
        next = rowsPassedOnBy(below)) {
      below = next.get();
    }
    if (!(below instanceof Window window)
        || window.windowExpressions().size() != 1
        || !((Expression) window.windowExpressions().head()).exists(RowNumber.class::isInstance)) {
      return Optional.empty();
    }
    Attribute rank = window.windowExpressions().head().toAttribute();
    List<Expression> parts =
        Expressions.conjuncts(filter.condition()).stream().flatMap(TopN::comparisons).toList();
    OptionalLong limit = parts.stream().flatMapToLong(part -> limitIn(part, rank).stream()).min();
    if (limit.isEmpty() || limit.getAsLong() < 1 || limit.getAsLong() > Integer.MAX_VALUE) {
      return Optional.empty();
    }
    Optional<Expression> rest =
        parts.stream()
            .filter(part ->
                limitIn(part, rank).isEmpty()
                    || (part instanceof EqualTo && limitIn(part, rank).getAsLong() > 1))
            .reduce(And::new);
    boolean read =
        rest.filter(part -> part.references().contains(rank)).isPresent()
            || Lineage.isRead(root, rank, filter);
    return Optional.of(
        new TopN(window, (int) limit.getAsLong(), rest, read || limit.getAsLong() == 1));
  }

  /** Returns the input that a filter above this node could be moved to. */
  private static Optional<LogicalPlan> rowsPassedOnBy(LogicalPlan node) {
    if (node instanceof Join join
        && join.left().isStreaming() != join.right().isStreaming()
        && Lookup.keepsStreamsRows(join)) {
      return Optional.of(join.left().isStreaming() ? join.left() : join.right());
    }
    boolean rowByRow =
        node instanceof Project
            || node instanceof SubqueryAlias
            || node instanceof View
            || node instanceof Filter;
    return rowByRow ? Optional.of(node.children().head()) : Optional.empty();
  }

  private static Stream<Expression> comparisons(Expression condition) {
    if (condition instanceof Between between) {
      return Stream.of(
          new GreaterThanOrEqual(between.input(), between.lower()),
          new LessThanOrEqual(between.input(), between.upper()));
    }
    return Stream.of(condition);
  }

  private static OptionalLong limitIn(Expression part, Attribute rank) {
    if (!(part instanceof BinaryComparison comparison)) {
      return OptionalLong.empty();
    }
    boolean rankFirst = !comparison.left().foldable();
    Expression column = rankFirst ? comparison.left() : comparison.right();
    Expression bound = rankFirst ? comparison.right() : comparison.left();
    if (!(column instanceof Cast widened ? widened.child() : column).semanticEquals(rank)
        || !bound.foldable()
        || !(bound.dataType() instanceof IntegralType)
        || !(bound.eval(InternalRow.empty()) instanceof Number number)) {
      return OptionalLong.empty();
    }
    if (part instanceof EqualTo
        || (rankFirst ? part instanceof LessThanOrEqual : part instanceof GreaterThanOrEqual)) {
      return OptionalLong.of(number.longValue());
    }
    return (rankFirst ? part instanceof LessThan : part instanceof GreaterThan)
        ? OptionalLong.of(number.longValue() - 1)
        : OptionalLong.empty();
  }

  Flow plan(Flow input, StreamPlan stream, boolean outermost) {
    AttributeSet orderedBy = AttributeSet.apply(Scala.<Expression>seq(list(node.orderSpec())));
    List<Attribute> row =
        list(node.child().output()).stream()
            .filter(
                column -> orderedBy.contains(column) || Lineage.isRead(stream.root(), column, node))
            .toList();
    List<DataType> types = row.stream().map(Attribute::dataType).toList();
    List<SortOrder> order = Rows.bind(list(node.orderSpec()), row);
    // As in Flink's deduplication, of two rows with the same time the later one is the latest.
    boolean keepsLatest =
        limit == 1
            && order.size() == 1
            && !order.get(0).isAscending()
            && order.get(0).dataType() instanceof DatetimeType;
    Aggregation first =
        input.retracts()
            ? new RankedInputs("row_number", types, order, limit)
            : new FirstRows(types, order, limit, keepsLatest);
    Attribute rank = node.windowExpressions().head().toAttribute();

    List<NamedExpression> partition =
        list(node.partitionSpec()).stream()
            .map(
                key -> key instanceof NamedExpression named ? named : Expressions.alias(key, "key"))
            .toList();
    StreamGrouping grouping =
        new StreamGrouping(GroupingKeys.of(node, partition), input, stream.settings(), outermost);
    if (grouping.mergesSessions()) {
      throw StreamPlan.refuse(
          node,
          "rows cannot be ranked within a session; aggregate the sessions first, and rank those");
    }
    String description =
        "the first %d of %s in the order %s"
            .formatted(
                limit,
                StateText.typed(row),
                list(node.orderSpec()).stream().map(StateText::of).toList());
    StreamState state =
        grouping.plan(
            List.of(new PlannedCall(first, Phase.Input.ARGUMENTS, List.copyOf(row), rank)),
            ranked ? GroupOperator.Shape.RANKED_ROWS : GroupOperator.Shape.UNRANKED_ROWS,
            description,
            stream);

    List<Attribute> output = list(state.output());
    int rankOrdinal = output.size() - state.changes().size() - 1;
    List<NamedExpression> columns = Expressions.fieldsInPlaceOf(row, output.get(rankOrdinal - 1));
    columns.addAll(Lineage.nullsForOthers(node.child(), row));
    columns.add(Expressions.inPlaceOf(rank, output.get(rankOrdinal)));
    return grouping.flow(columns, state, state, input.retracts() || !ranked);
  }
}
