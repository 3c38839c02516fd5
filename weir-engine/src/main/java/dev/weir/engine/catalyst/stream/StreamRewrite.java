package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.catalyst.time.WindowsOf;
import dev.weir.engine.runtime.stream.Change;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.TimeWindow;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.Seq;

/** Puts Weir's groupings into a stream's plan, and refuses whatever could not take a retraction. */
final class StreamRewrite {
  private final SparkSession spark;
  private final StreamPlan stream;
  private final IdentityHashMap<LogicalPlan, TopN> limited = new IdentityHashMap<>();

  private StreamRewrite(SparkSession spark, StreamPlan stream) {
    this.spark = spark;
    this.stream = stream;
  }

  /** Returns the whole query's flow, and adds its operators and watermarks to the stream. */
  static Flow of(SparkSession spark, StreamPlan stream) {
    return new StreamRewrite(spark, stream).rewrite(stream.root(), true);
  }

  private Flow rewrite(LogicalPlan node, boolean outermost) {
    if (!node.isStreaming()) {
      return Flow.ofInserts(Snapshot.within(node, spark));
    }
    if (node.children().isEmpty()) {
      return Flow.ofInserts(node);
    }
    Optional<TopN> top =
        node instanceof Filter filter
            ? TopN.under(filter, stream.root()).filter(found -> !limited.containsKey(found.node()))
            : Optional.empty();
    if (top.isPresent()) {
      limited.put(top.get().node(), top.get());
      LogicalPlan child = node.children().head();
      return rewrite(
          top.get().condition().<LogicalPlan>map(rest -> new Filter(rest, child)).orElse(child),
          outermost);
    }
    if (node instanceof Distinct distinct) {
      boolean grouped = distinct.exists(StreamPlan::groups);
      return rewrite(
          grouped
              ? new Aggregate(
                  seq(list(node.output())),
                  seq(list(node.output())),
                  distinct.child(),
                  scala.Option.empty())
              : new Deduplicate(node.output(), distinct.child()),
          outermost);
    }
    boolean inputsAreOutermost = outermost && !StreamPlan.groups(node);
    List<Flow> inputs =
        list(node.children()).stream()
            .map(child ->
                StreamJoins.lookedUp(node, child)
                    .orElseGet(() -> rewrite(child, inputsAreOutermost)))
            .toList();
    if (inputs.stream().anyMatch(Flow::retracts)) {
      stream.requireRepeatable(node, list(node.expressions()), inputsAreOutermost);
    }
    if (limited.containsKey(node)) {
      return requireNonNull(limited.remove(node)).plan(inputs.get(0), stream, outermost);
    }
    return over(Snapshot.inSubqueries(node, spark), inputs, outermost);
  }

  private Flow over(LogicalPlan node, List<Flow> inputs, boolean outermost) {
    Flow input = inputs.get(0);
    if (node instanceof Window) {
      throw StreamPlan.refuse(
          node,
          "a stream can run only one function with 'over': row_number(), alone in a subquery whose rows are then filtered by a limit, as in 'where rn <= 3'");
    }
    if (node instanceof SubqueryAlias || node instanceof View) {
      return input;
    }
    if (node instanceof Aggregate aggregate) {
      return StreamGrouping.of(aggregate, input, stream, outermost);
    }
    if (node instanceof Project project) {
      return input.through(
          new Project(
              seq(
                  Stream.concat(list(project.projectList()).stream(), input.carried().stream())
                      .toList()),
              input.plan()));
    }
    if (node instanceof Expand expand) {
      return expand(expand, input);
    }
    if (node instanceof Union union && inputs.stream().anyMatch(Flow::retracts)) {
      return unionOfChanges(union, inputs);
    }
    if (node instanceof Join join) {
      return StreamJoins.of(join, inputs, stream, outermost);
    }
    if (node instanceof Generate generate && generate.generator() instanceof WindowsOf windows) {
      return inWindows(generate, windows, input);
    }
    if (node instanceof Filter || node instanceof Generate) {
      return input.droppingRowsIn(Flow.planOf(node, inputs));
    }
    if (inputs.stream().anyMatch(Flow::retracts)) {
      throw StreamPlan.refuse(
          node,
          "the result of a stream's aggregate keeps changing, and '%s' cannot take a row back; save the changelog, and query that"
              .formatted(node.nodeName()));
    }
    Flow plain = Flow.ofInserts(node, inputs).withWatermarks(Flow.watermarksOf(inputs));
    return node instanceof EventTimeWatermark watermark ? observe(watermark, plain) : plain;
  }

  private Flow observe(EventTimeWatermark node, Flow marked) {
    TimeObserver time = new TimeObserver(node, TimeObserver.sourcesOf(stream.root()));
    spark.sparkContext().register(time.watermark().newest());
    stream.addWatermark(time.watermark());
    LogicalPlan observed =
        time.observe(
            marked.plan().children().head(),
            list(node.child().output()).stream()
                .map(Attribute::exprId)
                .toList()
                .indexOf(node.eventTime().exprId()));
    // Spark's own node costs time on every row, so it stays only beneath Spark's own state.
    boolean needed =
        stream
            .root()
            .exists(above ->
                SparkOperators.keepsState(above)
                    && above.exists(below ->
                        below instanceof EventTimeWatermark same
                            && same.nodeId().equals(node.nodeId())));
    return marked
        .through(
            needed
                ? new EventTimeWatermark(
                    time.watermark().node(), node.eventTime(), node.delay(), observed)
                : observed)
        .withWatermarks(List.of(time.watermark()));
  }

  private static Flow inWindows(Generate generate, WindowsOf windows, Flow input) {
    Attribute last = Expressions.attribute("last_window", DataTypes.BooleanType, false);
    Seq<Attribute> columns =
        seq(Stream.concat(list(generate.generatorOutput()).stream(), Stream.of(last)).toList());
    return input.markingLastWindow(
        new Generate(
            windows.forStream(),
            seq(List.of()),
            false,
            generate.qualifier(),
            columns,
            input.plan()),
        last);
  }

  /** Spark repeats a row for each sliding window, starting with the one that ends last. */
  private static Flow expand(Expand node, Flow input) {
    boolean slides = node.output().head().metadata().contains(TimeWindow.marker());
    Attribute last = Expressions.attribute("last_window", DataTypes.BooleanType, false);
    List<Seq<Expression>> projections = new ArrayList<>();
    for (Seq<Expression> projection : list(node.projections())) {
      Stream<Expression> mark =
          Stream.of((Expression) Expressions.literal(projections.isEmpty()))
              .filter(column -> slides);
      projections.add(
          seq(Streams.concat(list(projection).stream(), input.carried().stream(), mark).toList()));
    }
    List<Attribute> columns =
        Streams.concat(
                list(node.output()).stream(),
                input.carried().stream(),
                Stream.of(last).filter(column -> slides))
            .toList();
    Expand expanded = new Expand(seq(projections), seq(columns), input.plan());
    return slides ? input.markingLastWindow(expanded, last) : input.through(expanded);
  }

  private static Flow unionOfChanges(Union union, List<Flow> inputs) {
    List<Flow> aligned = new ArrayList<>();
    for (Flow input : inputs) {
      List<NamedExpression> columns = new ArrayList<>(input.visible());
      columns.add(Expressions.alias(input.changeSymbol(), "_op"));
      columns.add(
          Expressions.alias(
              input.retracts()
                  ? input.changes().get(1)
                  : Expressions.literal(Change.NEVER_TAKEN_BACK),
              "_change"));
      aligned.add(Flow.ofInserts(new Project(seq(columns), input.plan())));
    }
    LogicalPlan plan = Flow.planOf(union, aligned);
    List<Attribute> changes =
        list(plan.output()).subList(union.output().size(), plan.output().size());
    return new Flow(
        plan,
        changes,
        inputs.stream().anyMatch(Flow::pairsBroken),
        inputs.stream().anyMatch(Flow::deletes),
        Flow.watermarksOf(inputs),
        Optional.empty());
  }
}
