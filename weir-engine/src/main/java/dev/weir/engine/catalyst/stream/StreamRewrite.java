package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.collect.Streams;
import dev.weir.engine.catalyst.Expressions;
import dev.weir.engine.catalyst.WindowsOf;
import dev.weir.engine.runtime.QueryException;
import dev.weir.engine.runtime.SqlPlace;
import dev.weir.engine.runtime.stream.NewestTime;
import dev.weir.engine.runtime.stream.StreamException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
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
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.Seq;

/** Puts Weir's groupings into a stream's plan, and refuses whatever could not take a retraction. */
final class StreamRewrite {
  private final SparkContext context;
  private final OutputMode mode;
  private final List<Grouping> groupings = new ArrayList<>();
  private final List<Watermark> watermarks = new ArrayList<>();

  StreamRewrite(SparkContext context, OutputMode mode) {
    this.context = context;
    this.mode = mode;
  }

  List<Grouping> groupings() {
    return groupings;
  }

  List<Watermark> watermarks() {
    return watermarks;
  }

  static QueryException refuse(LogicalPlan node, String reason) {
    return new QueryException(SqlPlace.of(node.origin()), reason);
  }

  Flow rewrite(LogicalPlan plan) {
    return rewrite(plan, true);
  }

  private Flow rewrite(LogicalPlan node, boolean outermost) {
    if (!node.isStreaming() || node.children().isEmpty()) {
      return Flow.ofInserts(node);
    }
    if (node instanceof Distinct distinct) {
      boolean grouped = distinct.exists(below -> below instanceof Aggregate);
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
    List<Flow> inputs =
        list(node.children()).stream()
            .map(child -> rewrite(child, outermost && !(node instanceof Aggregate)))
            .toList();
    Flow input = inputs.get(0);
    if (inputs.stream().anyMatch(Flow::retracts)
        && !(node instanceof Aggregate)
        && node.expressions().exists(StreamRewrite::differsNextTime)) {
      throw refuse(
          node,
          "after an aggregate, a stream cannot use the clock or a random value: a retraction must repeat its row exactly; compute it before the aggregate");
    }
    if (node instanceof SubqueryAlias || node instanceof View) {
      return input;
    }
    if (node instanceof Aggregate aggregate) {
      return new StreamGrouping(aggregate, input, mode, outermost).plan(groupings);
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
      return join(join, inputs);
    }
    if (node instanceof Generate generate && generate.generator() instanceof WindowsOf windows) {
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
    if (node instanceof Filter || node instanceof Generate) {
      return input.droppingRowsIn(withInputs(node, inputs));
    }
    if (inputs.stream().anyMatch(Flow::retracts)) {
      throw refuse(
          node,
          "the result of a stream's aggregate keeps changing, and '%s' cannot take a row back; save the changelog, and query that"
              .formatted(node.nodeName()));
    }
    Flow plain =
        Flow.ofInserts(
                withInputs(node, inputs.stream().map(StreamRewrite::withoutCarried).toList()))
            .withWatermarks(watermarksOf(inputs));
    return node instanceof EventTimeWatermark watermark ? observe(watermark, plain) : plain;
  }

  private static boolean differsNextTime(Expression expression) {
    return !expression.deterministic() || expression.containsPattern(TreePattern.CURRENT_LIKE());
  }

  private static LogicalPlan withInputs(LogicalPlan node, List<Flow> inputs) {
    return node.withNewChildren(seq(inputs.stream().map(Flow::plan).toList()));
  }

  private static List<Attribute> visible(Flow flow) {
    return list(flow.plan().output()).stream()
        .filter(column -> !flow.carried().contains(column))
        .toList();
  }

  private static Flow withoutCarried(Flow flow) {
    return flow.carried().isEmpty()
        ? flow
        : flow.through(new Project(seq(visible(flow)), flow.plan()));
  }

  private static List<Watermark> watermarksOf(List<Flow> inputs) {
    return inputs.stream().flatMap(input -> input.watermarks().stream()).toList();
  }

  /** Spark's own node stays, for its joins and deduplication. */
  private Flow observe(EventTimeWatermark node, Flow marked) {
    if (list(node.collectLeaves()).stream().filter(LogicalPlan::isStreaming).count() > 1
        && node.exists(StreamSources::readsInSteps)) {
      throw new StreamException(
          "one watermark over several sources that are read in steps would drop the rows of whichever lags; register a watermark on each source, before the union");
    }
    Watermark watermark =
        new Watermark(
            TimeUnit.MILLISECONDS.toMicros(EventTimeWatermark.getDelayMs(node.delay())),
            new NewestTime());
    context.register(watermark.newest());
    watermarks.add(watermark);
    return marked
        .through(new Filter(new ObserveTime(node.eventTime(), watermark.newest()), marked.plan()))
        .withWatermarks(List.of(watermark));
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
      List<NamedExpression> columns = new ArrayList<>(visible(input));
      columns.add(Expressions.alias(input.changeSymbol(), "_op", NamedExpression.newExprId()));
      columns.add(
          Expressions.alias(
              input.retracts() ? input.changes().get(1) : Expressions.literal(-1L),
              "_change",
              NamedExpression.newExprId()));
      aligned.add(Flow.ofInserts(new Project(seq(columns), input.plan())));
    }
    LogicalPlan plan = withInputs(union, aligned);
    List<Attribute> changes =
        list(plan.output()).subList(union.output().size(), plan.output().size());
    return new Flow(
        plan,
        changes,
        inputs.stream().anyMatch(Flow::pairsBroken),
        inputs.stream().anyMatch(Flow::deletes),
        watermarksOf(inputs),
        Optional.empty());
  }

  private static Flow join(Join join, List<Flow> inputs) {
    if (!join.left().isStreaming() || !join.right().isStreaming()) {
      return inputs.get(join.left().isStreaming() ? 0 : 1).droppingRowsIn(withInputs(join, inputs));
    }
    if (inputs.stream().anyMatch(Flow::retracts)) {
      throw refuse(
          join,
          "two streams can be joined only before an aggregate, since a join cannot take a row back");
    }
    // A joined row may be older than either side's watermark, so it needs one of its own.
    return Flow.ofInserts(
        withInputs(join, inputs.stream().map(StreamRewrite::withoutCarried).toList()));
  }
}
