package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.seq;
import static java.util.stream.Collectors.toSet;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.catalyst.time.WindowsOf;
import dev.weir.engine.runtime.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SessionWindow;
import org.apache.spark.sql.catalyst.expressions.TimeWindow;
import org.apache.spark.sql.catalyst.optimizer.NormalizeFloatingNumbers$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.UnsafeRowUtils;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/**
 * What a stream's rows are grouped by.
 *
 * @param window the columns that hold a window: none, Spark's one struct, or Flink's start and end
 */
record GroupingKeys(LogicalPlan node, List<NamedExpression> plain, List<Attribute> window) {
  static GroupingKeys of(LogicalPlan node, List<NamedExpression> keys) {
    List<Attribute> columns =
        keys.stream()
            .filter(Attribute.class::isInstance)
            .map(NamedExpression::toAttribute)
            .toList();
    List<Attribute> sparks =
        columns.stream()
            .filter(key -> isWindow(key) && key.dataType() instanceof StructType)
            .limit(1)
            .toList();
    List<Attribute> flinks =
        Stream.of("start", "end")
            .flatMap(bound ->
                columns.stream()
                    .filter(key ->
                        key.metadata().contains(WindowsOf.BOUND)
                            && key.metadata().getString(WindowsOf.BOUND).equals(bound))
                    .limit(1))
            .toList();
    List<Attribute> window = sparks.isEmpty() && flinks.size() == 2 ? flinks : sparks;
    return new GroupingKeys(
        node,
        keys.stream().distinct().filter(key -> !window.contains(key.toAttribute())).toList(),
        window);
  }

  /** Returns a value as the bytes by which it is compared. */
  static Expression comparable(LogicalPlan node, Expression value) {
    if (!UnsafeRowUtils.isBinaryStable(value.dataType())
        || value.dataType().existsRecursively(part -> part instanceof MapType)) {
      throw StreamPlan.refuse(
          node,
          "a stream cannot compare values of the type %s; group by plain text instead"
              .formatted(value.dataType().simpleString()));
    }
    return NormalizeFloatingNumbers$.MODULE$.normalize(
        value instanceof Alias alias ? alias.child() : value);
  }

  static boolean isWindow(Attribute column) {
    return Stream.of(TimeWindow.marker(), SessionWindow.marker(), WindowsOf.BOUND)
        .anyMatch(column.metadata()::contains);
  }

  boolean hasEventTime() {
    return !window.isEmpty() && WindowsOf.isEventTime(window.get(0).metadata());
  }

  /**
   * Returns the keys, and then the window's start and end. A state store needs a key, so there is
   * at least a constant.
   */
  List<Expression> columns() {
    List<Expression> columns = new ArrayList<>();
    plain.forEach(key -> columns.add(comparable(node, (Expression) key)));
    if (plain.isEmpty()) {
      columns.add(Expressions.literal(0));
    }
    if (window.size() == 1) {
      columns.add(new GetStructField(window.get(0), 0, scala.Option.empty()));
      columns.add(new GetStructField(window.get(0), 1, scala.Option.empty()));
    } else {
      columns.addAll(window);
    }
    return columns;
  }

  /** Rebuilds the query's own keys, under their own ids, from an operator's {@link #columns}. */
  List<NamedExpression> restoredFrom(List<Attribute> output) {
    List<NamedExpression> restored = new ArrayList<>();
    plain.forEach(key -> restored.add(Expressions.inPlaceOf(key, output.get(restored.size()))));
    int start = Math.max(1, plain.size());
    if (window.size() == 1) {
      restored.add(
          Expressions.inPlaceOf(
              window.get(0),
              new CreateNamedStruct(
                  seq(
                      List.of(
                          Expressions.literal("start"),
                          output.get(start),
                          Expressions.literal("end"),
                          output.get(start + 1))))));
    } else if (window.size() == 2) {
      restored.add(Expressions.inPlaceOf(window.get(0), output.get(start)));
      restored.add(Expressions.inPlaceOf(window.get(1), output.get(start + 1)));
    }
    return restored;
  }

  /** Tells whether the rows that come in are yet to be merged into sessions. */
  boolean areSessions() {
    Optional<LogicalPlan> source =
        Scala.optional(
            node.children()
                .head()
                .find(below ->
                    below instanceof Aggregate
                        || (below instanceof Generate generate
                            && generate.generator() instanceof WindowsOf)));
    if (window.size() == 1) {
      return window.get(0).metadata().contains(SessionWindow.marker())
          && source.filter(below -> below.outputSet().contains(window.get(0))).isEmpty();
    }
    Optional<List<Expression>> partition =
        source.flatMap(below ->
            below instanceof Generate generate
                ? ((WindowsOf) generate.generator()).sessionKeys()
                : Optional.empty());
    Function<List<?>, Set<Expression>> canonical =
        columns ->
            columns.stream().map(column -> ((Expression) column).canonicalized()).collect(toSet());
    if (partition.isPresent()
        && (window.isEmpty() || !canonical.apply(partition.get()).equals(canonical.apply(plain)))) {
      throw StreamPlan.refuse(
          node,
          "a SESSION must be grouped by window_start, window_end and exactly its PARTITION BY columns");
    }
    return partition.isPresent();
  }
}
