package dev.weir.engine.catalyst.python;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.jdk.javaapi.OptionConverters;

/**
 * Moves Python calls out of aggregates, joins, sorts and generators, into the projections and
 * filters that {@link CallInBatches} serves. It runs last, or the optimizer would move them back.
 * It runs without fast paths too, since it also keeps keys and arguments behind their conditions.
 */
public final class CallsIntoProjections extends Rule<LogicalPlan> {
  /** An operator's input, which gains a column for each value with a call in it. */
  private static final class Input {
    private final LogicalPlan plan;
    private final List<NamedExpression> added = new ArrayList<>();

    Input(LogicalPlan plan) {
      this.plan = plan;
    }

    Expression computing(Expression value) {
      return computing(value, Guards.ALWAYS);
    }

    Expression computing(Expression value, Expression guard) {
      if (!PythonCall.isIn(value)) {
        return value;
      }
      if (value instanceof SortOrder) {
        return value.mapChildren(key -> computing(key, guard));
      }
      return addTo(added, Guards.only(guard, value));
    }

    boolean suffices(Expression value) {
      return !value.references().isEmpty() && value.references().subsetOf(plan.outputSet());
    }

    LogicalPlan plan() {
      return added.isEmpty()
          ? plan
          : new Project(
              seq(Stream.concat(list(plan.output()).stream(), added.stream()).toList()), plan);
    }
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // A correlated subquery comes here again, as a join.
    boolean later = plan instanceof Subquery subquery && subquery.correlated();
    return later ? plan : plan.transformUp(partial(CallsIntoProjections::rewrite));
  }

  private static LogicalPlan rewrite(LogicalPlan node) {
    if (!node.expressions().exists(PythonCall::isIn)) {
      return node;
    }
    if (node instanceof Aggregate aggregate
        && aggregate
            .groupingExpressions()
            .forall(key -> key instanceof Attribute || key.foldable())) {
      return aggregate(aggregate);
    }
    if (node instanceof Join join) {
      return withColumnsOf(node, join(join));
    }
    if (node instanceof Sort || node instanceof Expand || node instanceof Generate) {
      Input input = new Input(node.children().head());
      LogicalPlan plain =
          (LogicalPlan)
              node.mapExpressions(value ->
                  value instanceof Generator
                      ? value.mapChildren(input::computing)
                      : input.computing(value));
      return withColumnsOf(node, plain.withNewChildren(seq(List.of(input.plan()))));
    }
    return node;
  }

  private static LogicalPlan withColumnsOf(LogicalPlan original, LogicalPlan rewritten) {
    return rewritten.output().size() == original.output().size()
        ? rewritten
        : new Project(seq(list(original.output())), rewritten);
  }

  /** Arguments are computed before the aggregate, and calls on its results after it. */
  private static LogicalPlan aggregate(Aggregate node) {
    Input input = new Input(node.child());
    List<NamedExpression> aggregated = new ArrayList<>();
    List<NamedExpression> results = new ArrayList<>();
    for (NamedExpression column : list(node.aggregateExpressions())) {
      results.add((NamedExpression) overResults((Expression) column, input, aggregated));
    }
    return new Project(
        seq(results),
        new Aggregate(node.groupingExpressions(), seq(aggregated), input.plan(), node.hint()));
  }

  private static Expression overResults(
      Expression value, Input input, List<NamedExpression> aggregated) {
    if (value instanceof Attribute key) {
      if (!aggregated.contains(key)) {
        aggregated.add(key);
      }
      return key;
    }
    if (!(value instanceof AggregateExpression call)) {
      return value.mapChildren(part -> overResults(part, input, aggregated));
    }
    Expression guard =
        Scala.optional(call.filter()).map(filter -> Guards.is(filter, true)).orElse(Guards.ALWAYS);
    Expression plain =
        call.mapChildren(part ->
            part instanceof AggregateFunction
                ? part.mapChildren(argument -> input.computing(argument, guard))
                : input.computing(part));
    return addTo(aggregated, plain);
  }

  private static Attribute addTo(List<NamedExpression> columns, Expression value) {
    NamedExpression column = Expressions.alias(value, "value");
    columns.add(column);
    return column.toAttribute();
  }

  /** Keys are computed before the join. An inner join's other calls become a filter after it. */
  private static LogicalPlan join(Join node) {
    Input left = new Input(node.left());
    Input right = new Input(node.right());
    List<Expression> earlier = new ArrayList<>();
    List<Expression> within = new ArrayList<>();
    List<Expression> after = new ArrayList<>();
    for (Expression conjunct : Expressions.conjuncts(node.condition().get())) {
      if (comparesKeys(conjunct, left, right) || comparesKeys(conjunct, right, left)) {
        within.add(
            conjunct.mapChildren(key -> keyOn(left.suffices(key) ? left : right, key, earlier)));
      } else {
        boolean moves = !after.isEmpty() || PythonCall.isIn(conjunct);
        (moves && node.joinType() instanceof InnerLike ? after : within).add(conjunct);
      }
      earlier.add(conjunct);
    }
    LogicalPlan joined =
        new Join(
            left.plan(),
            right.plan(),
            node.joinType(),
            OptionConverters.toScala(Guards.all(within)),
            node.hint());
    return Guards.all(after).<LogicalPlan>map(rest -> new Filter(rest, joined)).orElse(joined);
  }

  private static boolean comparesKeys(Expression conjunct, Input first, Input second) {
    return (conjunct instanceof EqualTo || conjunct instanceof EqualNullSafe)
        && first.suffices(conjunct.children().head())
        && second.suffices(conjunct.children().last());
  }

  /** An outer join keeps the rows that its earlier conditions refuse, and those need no key. */
  private static Expression keyOn(Input side, Expression key, List<Expression> earlier) {
    return side.computing(
        key,
        earlier.stream()
            .filter(condition -> side.suffices(condition) && condition.deterministic())
            .map(condition -> Guards.is(condition, true))
            .reduce(Guards.ALWAYS, Guards::both));
  }
}
