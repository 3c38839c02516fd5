package dev.weir.engine.catalyst.jdbc;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.catalyst.python.PythonCall;
import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.jdbc.Comparand;
import dev.weir.engine.runtime.jdbc.KeyLookup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import scala.collection.immutable.Seq;

/**
 * A join that can look a database's table up by key: the table, under nothing but filters and
 * projections, is joined by equality on columns of its own.
 *
 * <p>A stream's rewrite only marks the table. The join stays Spark's until it is planned, so the
 * optimizer prunes its columns and moves its filters as for any other.
 */
public final class KeyedJoin {
  private record Key(Expression ofStream, Expression ofTable, Comparand column) {}

  private final Join join;
  private final LogicalPlan stream;
  private final Map<ExprId, Expression> definitions = new HashMap<>();
  private final List<Expression> conditions = new ArrayList<>();
  private final List<Key> keys = new ArrayList<>();
  private final KeyLookup.Keeping keeping;
  private final LogicalRelation leaf;

  private KeyedJoin(
      Join join, LogicalPlan stream, KeyLookup.Keeping keeping, List<LogicalPlan> chain) {
    this.join = join;
    this.stream = stream;
    this.keeping = keeping;
    this.leaf = (LogicalRelation) chain.getLast();
    for (LogicalPlan node : chain.reversed()) {
      if (node instanceof Filter filter) {
        conditions.add(inlined(filter.condition()));
      } else if (node instanceof Project project) {
        for (NamedExpression column : list(project.projectList())) {
          if (column instanceof Alias alias) {
            definitions.put(alias.exprId(), inlined(alias.child()));
          }
        }
      }
    }
    Scala.optional(join.condition())
        .map(this::inlined)
        .ifPresent(all -> Expressions.conjuncts(all).forEach(this::addJoinCondition));
  }

  /**
   * Returns the other side of a stream's join, marked to be looked up, or empty if it must be read
   * whole.
   *
   * @param isTransparent tells which further nodes pass their child's rows on
   */
  public static Optional<LogicalPlan> markedTable(Join join, Predicate<LogicalPlan> isTransparent) {
    boolean tableIsRight = join.left().isStreaming();
    return of(join, tableIsRight, isTransparent)
        .filter(keyed -> keyed.table().reading().lookups().isPresent())
        .map(keyed -> keyed.marked(tableIsRight ? join.right() : join.left()));
  }

  @SuppressWarnings("ReferenceEquality") // An equal node elsewhere in the plan is another one.
  private LogicalPlan marked(LogicalPlan node) {
    return node == leaf
        ? leaf.copy(table().lookedUp(), leaf.output(), leaf.catalogTable(), false, leaf.stream())
        : node.withNewChildren(seq(List.of(marked(node.children().head()))));
  }

  /** Returns the join, if one of its sides was marked and it can still be looked up. */
  static Optional<KeyedJoin> ofMarked(Join join) {
    return Stream.of(true, false)
        .flatMap(tableIsRight -> of(join, tableIsRight, node -> false).stream())
        .filter(keyed -> keyed.table().cache().isPresent())
        .findFirst();
  }

  private static Optional<KeyedJoin> of(
      Join join, boolean tableIsRight, Predicate<LogicalPlan> isTransparent) {
    List<LogicalPlan> chain = new ArrayList<>();
    LogicalPlan node = tableIsRight ? join.right() : join.left();
    while (node instanceof Project || node instanceof Filter || isTransparent.test(node)) {
      chain.add(node);
      node = node.children().head();
    }
    chain.add(node);
    if (!(node instanceof LogicalRelation leaf && leaf.relation() instanceof DatabaseTable)
        || Stream.concat(chain.stream(), Stream.of(join)).anyMatch(KeyedJoin::needsOwnOperator)) {
      return Optional.empty();
    }
    return keeping(join, tableIsRight)
        .map(kept -> new KeyedJoin(join, tableIsRight ? join.left() : join.right(), kept, chain))
        .filter(keyed -> !keyed.keys.isEmpty());
  }

  private static boolean needsOwnOperator(LogicalPlan node) {
    return list(node.expressions()).stream()
        .anyMatch(expression ->
            !expression.deterministic()
                || expression.exists(
                    part -> part instanceof SubqueryExpression || part instanceof PythonCall));
  }

  private static Optional<KeyLookup.Keeping> keeping(Join join, boolean tableIsRight) {
    Map<Object, KeyLookup.Keeping> outer =
        tableIsRight
            ? Map.of(
                LeftOuter$.MODULE$, KeyLookup.Keeping.EVERY_MATCH_OR_ROW,
                LeftSemi$.MODULE$, KeyLookup.Keeping.ROW_WITH_MATCH,
                LeftAnti$.MODULE$, KeyLookup.Keeping.ROW_WITHOUT_MATCH)
            : Map.of(RightOuter$.MODULE$, KeyLookup.Keeping.EVERY_MATCH_OR_ROW);
    return join.joinType() instanceof InnerLike
        ? Optional.of(KeyLookup.Keeping.EVERY_MATCH)
        : Optional.ofNullable(outer.get(join.joinType()));
  }

  private Expression inlined(Expression expression) {
    return expression.transformUp(
        partial(part ->
            part instanceof Attribute column
                ? definitions.getOrDefault(column.exprId(), part)
                : part));
  }

  private void addJoinCondition(Expression condition) {
    conditions.add(condition);
    if (condition instanceof EqualTo equal) {
      addKey(equal.left(), equal.right());
      addKey(equal.right(), equal.left());
    }
  }

  private void addKey(Expression ofStream, Expression ofTable) {
    Expression bare = ofTable instanceof Cast cast && onlyWidens(cast) ? cast.child() : ofTable;
    if (bare instanceof Attribute key
        && leaf.outputSet().contains(key)
        && ofStream.references().nonEmpty()
        && ofStream.references().subsetOf(stream.outputSet())
        && ofStream.dataType().equals(ofTable.dataType())
        && columnOf(key).isEquatable()) {
      keys.add(new Key(ofStream, ofTable, columnOf(key)));
    }
  }

  private static boolean onlyWidens(Cast cast) {
    return (cast.dataType() instanceof IntegralType || cast.dataType() instanceof DecimalType)
        && Cast.canUpCast(cast.child().dataType(), cast.dataType());
  }

  /** A query may spell a column in another case than its table does. */
  private Comparand columnOf(Attribute column) {
    return table().column(leaf.output().find(column::semanticEquals).get().name());
  }

  private DatabaseTable table() {
    return (DatabaseTable) leaf.relation();
  }

  LogicalPlan stream() {
    return stream;
  }

  /** Binds the join to rows of the stream with these columns. */
  KeyLookup lookup(List<Attribute> input) {
    Expression condition = conditions.stream().reduce(And::new).orElseThrow();
    List<Expression> output = list(join.output()).stream().map(this::inlined).toList();
    List<Attribute> read =
        list(leaf.output()).stream()
            .filter(column ->
                Stream.concat(output.stream(), Stream.of(condition))
                    .anyMatch(user -> user.references().contains(column)))
            .map(Attribute.class::cast)
            .toList();
    List<Attribute> both = Stream.concat(input.stream(), read.stream()).toList();
    List<Expression> alone =
        list(join.output()).stream()
            .<Expression>map(column ->
                stream.outputSet().contains(column)
                    ? column
                    : Literal.create(null, column.dataType()))
            .toList();
    return new KeyLookup(
        table().scanOf(read.stream().map(Attribute::name).toList()),
        keys.stream().map(Key::column).toList(),
        Rows.bind(keys.stream().map(Key::ofStream).toList(), input),
        Rows.bind(keys.stream().map(Key::ofTable).toList(), read),
        Rows.bind(List.of(condition), both).get(0),
        keeping,
        Rows.bind(output, both),
        Rows.bind(alone, input),
        table().cache().orElseThrow());
  }

  Seq<Attribute> output() {
    return join.output();
  }

  @Override
  public String toString() {
    return "%s by %s"
        .formatted(table(), keys.stream().map(key -> key.column.field().name()).toList());
  }
}
