package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
import dev.weir.engine.catalyst.Expressions;
import dev.weir.engine.catalyst.WindowsOf;
import dev.weir.engine.catalyst.aggregate.PlannedCall;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.aggregate.Phase;
import dev.weir.engine.runtime.stream.StreamPhase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceableAggregate;
import org.apache.spark.sql.catalyst.expressions.SessionWindow;
import org.apache.spark.sql.catalyst.expressions.TimeWindow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.optimizer.NormalizeFloatingNumbers$;
import org.apache.spark.sql.catalyst.planning.PhysicalAggregation;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.util.UnsafeRowUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import scala.Tuple4;
import scala.collection.immutable.Seq;

/**
 * Plans one aggregate of a stream: its keys, its window, and what each of its calls must be able to
 * do.
 */
final class StreamGrouping {
  private final Aggregate node;
  private final Flow input;
  private final OutputMode mode;
  private final boolean outermost;
  private final List<NamedExpression> keys;
  private final List<AggregateExpression> calls;
  private final Seq<NamedExpression> results;

  /** The key columns that hold the window: Spark's one struct, or Flink's start and end. */
  private final List<Attribute> window;

  StreamGrouping(Aggregate node, Flow input, OutputMode mode, boolean outermost) {
    this.node = node;
    this.input = input;
    this.mode = mode;
    this.outermost = outermost;
    Tuple4<Seq<NamedExpression>, Seq<AggregateExpression>, Seq<NamedExpression>, LogicalPlan>
        parts = PhysicalAggregation.unapply(node).get();
    this.calls = list(parts._2());
    this.results = parts._3();
    List<NamedExpression> all = list(parts._1()).stream().distinct().toList();
    this.window = windowIn(all);
    this.keys = all.stream().filter(key -> !window.contains(key.toAttribute())).toList();
  }

  private static List<Attribute> windowIn(List<NamedExpression> keys) {
    List<Attribute> columns =
        keys.stream()
            .filter(Attribute.class::isInstance)
            .map(NamedExpression::toAttribute)
            .toList();
    List<Attribute> sparks =
        columns.stream()
            .filter(
                key ->
                    key.metadata().contains(TimeWindow.marker())
                        || key.metadata().contains(SessionWindow.marker()))
            .limit(1)
            .toList();
    List<Attribute> flinks =
        Stream.of("start", "end")
            .flatMap(
                bound ->
                    columns.stream()
                        .filter(
                            key ->
                                key.metadata().contains(WindowsOf.BOUND)
                                    && key.metadata().getString(WindowsOf.BOUND).equals(bound))
                        .limit(1))
            .toList();
    return sparks.isEmpty() && flinks.size() == 2 ? flinks : sparks;
  }

  Flow plan(List<Grouping> groupings) {
    boolean timed =
        !window.isEmpty()
            && WindowsOf.isEventTime(window.get(0).metadata())
            && !input.watermarks().isEmpty()
            && !input.retracts();
    boolean fires =
        timed
            && (mode == OutputMode.APPEND
                || mode == OutputMode.CHANGELOG
                || (!outermost && mode == OutputMode.UPDATE));
    boolean session = isSession();
    if (session && !fires) {
      throw StreamRewrite.refuse(
          node,
          "a session needs a watermark on its time column, and mode=\"append\" or \"changelog\"");
    }
    StreamPhase.Emits emits =
        fires
            ? StreamPhase.Emits.CLOSED_WINDOWS
            : mode == OutputMode.COMPLETE && outermost
                ? StreamPhase.Emits.EVERYTHING
                : StreamPhase.Emits.CHANGES;

    // The state store needs a key, so a grouping without one gets a constant.
    List<Expression> columns =
        new ArrayList<>(
            keys.isEmpty()
                ? List.of(Expressions.literal(0))
                : keys.stream().map(key -> comparable((Expression) key)).toList());
    List<DataType> keyTypes = columns.stream().map(Expression::dataType).toList();
    columns.addAll(
        List.of(
            bound(0),
            bound(1),
            input.lastWindow().map(Expression.class::cast).orElse(Literal.TrueLiteral()),
            input.changeSymbol()));
    List<Phase.Call> planned = new ArrayList<>();
    for (AggregateExpression call : calls) {
      PlannedCall adapted = adapt(call, session);
      planned.add(new Phase.Call(adapted.aggregation(), adapted.input(), columns.size()));
      columns.addAll(adapted.inputs());
    }
    StreamPhase phase =
        new StreamPhase(keyTypes, planned, emits, timed && mode != OutputMode.COMPLETE, session);
    Grouping grouping = new Grouping(groupings.size(), phase, input.watermarks(), describe(phase));
    groupings.add(grouping);
    Project prepared =
        new Project(
            seq(
                columns.stream()
                    .map(column -> Expressions.alias(column, "input", NamedExpression.newExprId()))
                    .toList()),
            input.plan());
    return results(grouping, prepared, emits == StreamPhase.Emits.CHANGES);
  }

  private boolean isSession() {
    if (window.size() == 1) {
      return window.get(0).metadata().contains(SessionWindow.marker());
    }
    Optional<List<Expression>> partition =
        Scala.optional(
                node.child()
                    .find(
                        below ->
                            below instanceof Aggregate
                                || (below instanceof Generate generate
                                    && generate.generator() instanceof WindowsOf)))
            .flatMap(
                below ->
                    below instanceof Generate generate
                        ? ((WindowsOf) generate.generator()).sessionKeys()
                        : Optional.empty());
    Function<List<?>, Set<Expression>> canonical =
        columns ->
            columns.stream().map(column -> ((Expression) column).canonicalized()).collect(toSet());
    if (partition.isPresent()
        && (window.isEmpty() || !canonical.apply(partition.get()).equals(canonical.apply(keys)))) {
      throw StreamRewrite.refuse(
          node,
          "a SESSION must be grouped by window_start, window_end and exactly its PARTITION BY columns");
    }
    return partition.isPresent();
  }

  private Expression comparable(Expression value) {
    if (!UnsafeRowUtils.isBinaryStable(value.dataType())
        || value.dataType().existsRecursively(part -> part instanceof MapType)) {
      throw StreamRewrite.refuse(
          node,
          "a stream cannot compare values of the type %s; group by plain text instead"
              .formatted(value.dataType().simpleString()));
    }
    Expression plain = value instanceof Alias alias ? alias.child() : value;
    return NormalizeFloatingNumbers$.MODULE$.normalize(plain);
  }

  private Expression bound(int which) {
    return window.isEmpty()
        ? Expressions.literal(0L)
        : window.size() == 1
            ? new GetStructField(window.get(0), which, scala.Option.empty())
            : window.get(which);
  }

  private PlannedCall adapt(AggregateExpression written, boolean session) {
    Expression function = written.aggregateFunction();
    while (function instanceof RuntimeReplaceableAggregate shorthand) {
      function = shorthand.replacement();
    }
    if (!(function instanceof AggregateFunction runnable) || !PlannedCall.isSupported(runnable)) {
      throw StreamRewrite.refuse(
          node,
          "the aggregate "
              + written.aggregateFunction().prettyName()
              + " cannot run on a stream in this form");
    }
    PlannedCall call =
        PlannedCall.of(
            new AggregateExpression(
                runnable,
                written.mode(),
                written.isDistinct(),
                written.filter(),
                written.resultId()),
            written.isDistinct() ? this::comparable : UnaryOperator.identity());
    if (written.isDistinct() || (input.retracts() && !call.aggregation().canRetract())) {
      return call.countingInputs(written.isDistinct());
    }
    return session ? call.ableToMerge() : call;
  }

  /** Names and types, but no function's code, so that its methods may change between runs. */
  private String describe(StreamPhase phase) {
    Function<Object, String> text =
        expression ->
            org.apache.spark.sql.catalyst.util.package$.MODULE$.toPrettySQL(
                expression instanceof Alias alias ? alias.child() : (Expression) expression, false);
    String grouped =
        keys.stream()
            .map(key -> text.apply(key) + " " + ((Expression) key).dataType().catalogString())
            .collect(joining(", "));
    String aggregates =
        IntStream.range(0, calls.size())
            .mapToObj(
                call ->
                    text.apply(calls.get(call))
                        + " in "
                        + phase.calls().get(call).aggregation().storedType().catalogString())
            .collect(joining(", "));
    String windows =
        window.isEmpty()
            ? ""
            : (phase.mergesWindows() ? " per session" : " per window")
                + (phase.closes() ? ", closed by a watermark" : "");
    return aggregates + " by (" + grouped + ")" + windows;
  }

  /** Rebuilds the query's own columns, under their own ids, from the operator's. */
  private Flow results(Grouping grouping, Project prepared, boolean changing) {
    DataType time = bound(0).dataType();
    Attribute start = Expressions.attribute("start", time, false);
    Attribute end = Expressions.attribute("end", time, false);
    List<Attribute> changes =
        List.of(
            Expressions.attribute("_op", DataTypes.StringType, false),
            Expressions.attribute("_change", DataTypes.LongType, false));
    List<Attribute> keyColumns =
        list(prepared.output()).subList(0, Math.max(1, keys.size())).stream()
            .map(Attribute::newInstance)
            .toList();
    List<Attribute> output =
        Streams.concat(
                keyColumns.stream(),
                Stream.of(start, end),
                calls.stream().map(AggregateExpression::resultAttribute),
                changes.stream())
            .toList();

    List<NamedExpression> restored =
        new ArrayList<>(output.subList(keyColumns.size() + 2, output.size()));
    BiConsumer<Expression, NamedExpression> restore =
        (value, column) ->
            restored.add(
                new Alias(
                    value,
                    column.name(),
                    column.exprId(),
                    seq(List.of()),
                    scala.Option.apply(column.metadata()),
                    seq(List.of())));
    IntStream.range(0, keys.size())
        .forEach(key -> restore.accept(keyColumns.get(key), keys.get(key)));
    if (window.size() == 1) {
      restore.accept(
          new CreateNamedStruct(
              seq(List.of(Expressions.literal("start"), start, Expressions.literal("end"), end))),
          window.get(0));
    } else if (window.size() == 2) {
      restore.accept(start, window.get(0));
      restore.accept(end, window.get(1));
    }
    LogicalPlan grouped =
        new Project(
            seq(restored), new StreamAggregate(grouping, prepared.output(), seq(output), prepared));
    List<Attribute> carried = changing ? changes : List.of();
    LogicalPlan plan =
        new Project(seq(Stream.concat(list(results).stream(), carried.stream()).toList()), grouped);
    return new Flow(
        plan, carried, false, changing && input.retracts(), input.watermarks(), Optional.empty());
  }
}
