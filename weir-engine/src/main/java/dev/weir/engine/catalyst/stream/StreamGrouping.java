package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.weir.engine.catalyst.aggregate.AddLoops;
import dev.weir.engine.catalyst.aggregate.PlannedCall;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.FastPaths;
import dev.weir.engine.runtime.JsonRows;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.aggregate.Phase;
import dev.weir.engine.runtime.aggregate.RowAdder;
import dev.weir.engine.runtime.stream.Expiry;
import dev.weir.engine.runtime.stream.GroupOperator;
import dev.weir.engine.runtime.stream.Hops;
import dev.weir.engine.runtime.stream.Lateness;
import dev.weir.engine.runtime.stream.Operator;
import dev.weir.engine.runtime.stream.RankChanges;
import dev.weir.engine.runtime.stream.SessionOperator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.planning.PhysicalAggregation;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import scala.Tuple4;
import scala.collection.immutable.Seq;

/**
 * Plans an operator that keeps aggregates by key, and perhaps by window: which rows it emits, and
 * the columns that it is fed.
 */
final class StreamGrouping {
  private final GroupingKeys keys;
  private final Flow input;
  private final StreamSettings settings;
  private final boolean sessions;
  private final boolean closes;
  private final GroupOperator.Emits emits;

  StreamGrouping(GroupingKeys keys, Flow input, StreamSettings settings, boolean outermost) {
    OutputMode mode = settings.mode();
    boolean timed = keys.hasEventTime() && !input.watermarks().isEmpty() && !input.retracts();
    boolean fires =
        timed
            && (mode == OutputMode.APPEND
                || mode == OutputMode.CHANGELOG
                || (!outermost && mode == OutputMode.UPDATE));
    this.keys = keys;
    this.input = input;
    this.settings = settings;
    this.sessions = keys.areSessions();
    this.closes = timed && mode != OutputMode.COMPLETE;
    this.emits =
        fires
            ? GroupOperator.Emits.CLOSED_WINDOWS
            : mode == OutputMode.COMPLETE && outermost
                ? GroupOperator.Emits.EVERYTHING
                : GroupOperator.Emits.CHANGES;
    if (sessions && !fires) {
      throw StreamPlan.refuse(
          keys.node(),
          "a session needs a watermark on its time column, and mode=\"append\" or \"changelog\"");
    }
  }

  /** Plans an aggregate of the query. */
  static Flow of(Aggregate node, Flow input, StreamPlan stream, boolean outermost) {
    Tuple4<Seq<NamedExpression>, Seq<AggregateExpression>, Seq<NamedExpression>, LogicalPlan>
        parts = PhysicalAggregation.unapply(node).get();
    GroupingKeys keys = GroupingKeys.of(node, list(parts._1()));
    StreamGrouping grouping = new StreamGrouping(keys, input, stream.settings(), outermost);
    if (grouping.emits == GroupOperator.Emits.CHANGES) {
      stream.requireRepeatable(
          node, list(parts._3()).stream().map(Expression.class::cast).toList(), outermost);
    }
    // In an order of their own, so that the query may list them in another.
    List<AggregateExpression> written =
        list(parts._2()).stream().sorted(Comparator.comparing(StateText::of)).toList();
    List<PlannedCall> calls =
        written.stream()
            .map(new StreamCalls(node, input.retracts(), grouping.sessions)::adapt)
            .toList();
    String description =
        Streams.zip(
                written.stream(),
                calls.stream(),
                (call, planned) ->
                    StateText.of(call)
                        + " in "
                        + planned.aggregation().storedType().catalogString())
            .collect(joining(", "));
    StreamState state = grouping.plan(calls, GroupOperator.Shape.ONE_ROW, description, stream);

    List<Attribute> output = list(state.output());
    List<NamedExpression> restored = keys.restoredFrom(output);
    int firstResult = keys.columns().size();
    IntStream.range(0, calls.size())
        .forEach(call ->
            restored.add(
                Expressions.inPlaceOf(calls.get(call).result(), output.get(firstResult + call))));
    restored.addAll(state.changes());
    return grouping.flow(
        list(parts._3()), new Project(seq(restored), state), state, input.retracts());
  }

  boolean mergesSessions() {
    return sessions;
  }

  /**
   * Returns the operator's node. Its output has the key columns, and then each call's result, or
   * else a row and its rank.
   */
  StreamState plan(
      List<PlannedCall> steps, GroupOperator.Shape shape, String description, StreamPlan stream) {
    List<Expression> columns = keys.columns();
    List<DataType> keyTypes = columns.stream().map(Expression::dataType).toList();
    Lateness lateness = closes ? lateness(columns) : null;
    int change = input.retracts() ? append(columns, input.changeSymbol()) : Operator.ABSENT;
    List<Phase.Call> calls = new ArrayList<>();
    for (PlannedCall step : steps) {
      calls.add(new Phase.Call(step.aggregation(), step.input(), columns.size()));
      columns.addAll(step.inputs());
    }
    int partitionKeys = Math.max(1, keys.plain().size());
    List<Expression> besideWindow =
        Stream.concat(
                columns.stream().limit(partitionKeys),
                steps.stream().flatMap(step -> step.inputs().stream()))
            .toList();
    LastWindows last =
        input.retracts() || sessions
            ? new LastWindows(input, Hops.NONE)
            : LastWindows.of(input, keys, besideWindow);
    Operator operator;
    if (sessions) {
      operator =
          new SessionOperator(
              List.copyOf(keyTypes.subList(0, partitionKeys)),
              calls,
              columns.size(),
              requireNonNull(lateness));
    } else {
      boolean fast = FastPaths.areOn() && !input.retracts();
      RowAdder.Generated adder =
          fast
              ? AddLoops.forRows(calls, columns.stream().map(Expression::dataType).toList())
              : null;
      operator =
          new GroupOperator(
              new Phase(keyTypes, calls, Phase.Output.PARTIAL, Long.MAX_VALUE, adder),
              partitionKeys,
              columns.size(),
              change,
              lateness,
              closes ? Expiry.WATERMARK : Expiry.after(settings.stateTtl()),
              emits,
              shape,
              last.hops(),
              fast && steps.stream().allMatch(step -> step.aggregation().canMerge()));
    }
    List<DataType> outputTypes = new ArrayList<>(keyTypes);
    steps.forEach(step ->
        outputTypes.addAll(
            shape == GroupOperator.Shape.ONE_ROW
                ? List.of(step.aggregation().resultType())
                : RankChanges.valueTypes(step.aggregation().resultType())));
    return StreamState.of(
        stream.addGrouping(operator, input.watermarks(), description + describeKeys()),
        columns,
        last.input().plan(),
        outputTypes);
  }

  private Lateness lateness(List<Expression> columns) {
    int end = columns.size() - 1;
    int isLastWindow =
        input.lastWindow().map(column -> append(columns, column)).orElse(Operator.ABSENT);
    CreateNamedStruct row =
        CreateStruct.apply(
            Scala.<Expression>seq(
                input.visible().stream()
                    .filter(column -> !GroupingKeys.isWindow(column))
                    .toList()));
    int event = settings.sidePath().isPresent() ? append(columns, row) : Operator.ABSENT;
    return new Lateness(
        end,
        isLastWindow,
        event,
        new JsonRows(row.dataType(), SQLConf.get().sessionLocalTimeZone()));
  }

  private static int append(List<Expression> columns, Expression column) {
    columns.add(column);
    return columns.size() - 1;
  }

  private String describeKeys() {
    LogicalPlan child = keys.node().children().head();
    String windows =
        keys.window().isEmpty()
            ? ""
            : (sessions ? " per session " : " per window ")
                + StateText.window(child, keys.window().get(0))
                + (closes ? ", closed by a watermark" : "");
    return " by "
        + StateText.typed(keys.plain())
        + windows
        + (input.retracts() ? StateText.stepsAbove(child, keys.node().references()) : "");
  }

  /** Returns the flow of these columns of a plan over the operator. */
  Flow flow(
      List<? extends NamedExpression> columns,
      LogicalPlan plan,
      StreamState state,
      boolean deletes) {
    boolean changing = emits == GroupOperator.Emits.CHANGES;
    List<Attribute> carried = changing ? state.changes() : List.of();
    return new Flow(
        new Project(seq(Stream.concat(columns.stream(), carried.stream()).toList()), plan),
        carried,
        false,
        changing && deletes,
        input.watermarks(),
        Optional.empty());
  }
}
