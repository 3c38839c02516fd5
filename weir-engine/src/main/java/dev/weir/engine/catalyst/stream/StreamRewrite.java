package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import dev.weir.engine.catalyst.jdbc.KeyedJoin;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.catalyst.time.WindowsOf;
import dev.weir.engine.runtime.QueryException;
import dev.weir.engine.runtime.SqlPlace;
import dev.weir.engine.runtime.stream.Change;
import dev.weir.engine.runtime.stream.LookupOperator;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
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
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.Seq;

/** Puts Weir's groupings into a stream's plan, and refuses whatever could not take a retraction. */
final class StreamRewrite {
  private final org.apache.spark.sql.classic.SparkSession spark;
  private final LogicalPlan root;
  private final StreamSettings settings;
  private final List<Stateful> operators = new ArrayList<>();
  private final List<Watermark.Marked> watermarks = new ArrayList<>();
  private final IdentityHashMap<LogicalPlan, TopN> limited = new IdentityHashMap<>();

  StreamRewrite(
      org.apache.spark.sql.classic.SparkSession spark, LogicalPlan root, StreamSettings settings) {
    this.spark = spark;
    this.root = root;
    this.settings = settings;
  }

  LogicalPlan root() {
    return root;
  }

  StreamSettings settings() {
    return settings;
  }

  List<Stateful> operators() {
    return operators;
  }

  List<Watermark.Marked> watermarks() {
    return watermarks;
  }

  Stateful addGrouping(
      dev.weir.engine.runtime.stream.Operator operator,
      List<Watermark> inputs,
      String description) {
    long groupings = operators.stream().filter(earlier -> !earlier.isLookup()).count();
    operators.add(
        new Stateful(operators.size(), Long.toString(groupings), operator, inputs, description));
    return operators.get(operators.size() - 1);
  }

  /** It is named by what it holds, so that it finds its state whichever other joins come and go. */
  Stateful addLookup(LookupOperator operator, String description) {
    long twins =
        operators.stream().filter(earlier -> earlier.description().equals(description)).count();
    operators.add(
        new Stateful(
            operators.size(),
            "lookup-" + Hashing.murmur3_128().hashString(description + twins, UTF_8),
            operator,
            List.of(),
            description));
    return operators.get(operators.size() - 1);
  }

  static QueryException refuse(LogicalPlan node, String reason) {
    return new QueryException(SqlPlace.of(node.origin()), reason);
  }

  Flow rewrite() {
    return rewrite(root, true);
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
            ? TopN.under(filter, root).filter(found -> !limited.containsKey(found.node()))
            : Optional.empty();
    if (top.isPresent()) {
      limited.put(top.get().node(), top.get());
      LogicalPlan child = node.children().head();
      return rewrite(
          top.get().condition().<LogicalPlan>map(rest -> new Filter(rest, child)).orElse(child),
          outermost);
    }
    if (node instanceof Distinct distinct) {
      boolean grouped = distinct.exists(StreamRewrite::groups);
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
            .map(
                child ->
                    lookedUp(node, child)
                        .orElseGet(() -> rewrite(child, outermost && !groups(node))))
            .toList();
    if (inputs.stream().anyMatch(Flow::retracts)) {
      requireRepeatable(node, list(node.expressions()), outermost && !groups(node));
    }
    if (limited.containsKey(node)) {
      return requireNonNull(limited.remove(node)).plan(inputs.get(0), this, outermost);
    }
    return over(Snapshot.inSubqueries(node, spark), inputs, outermost);
  }

  /** A database's table that is joined by key is looked up, and so never held whole. */
  private static Optional<Flow> lookedUp(LogicalPlan parent, LogicalPlan child) {
    return parent instanceof Join join && !child.isStreaming()
        ? KeyedJoin.markedTable(
                join,
                node ->
                    node instanceof SubqueryAlias
                        || node instanceof View
                        || node instanceof Dimension)
            .map(Flow::ofInserts)
        : Optional.empty();
  }

  /** Refuses what would differ when a row is taken back, unless no retraction gets past it. */
  void requireRepeatable(LogicalPlan node, List<Expression> expressions, boolean outermost) {
    if (!dropsRetractions(outermost)
        && expressions.stream().anyMatch(StreamRewrite::differsNextTime)) {
      throw refuse(
          node,
          "after an aggregate, a stream cannot use the clock, a random value or a subquery over a refreshed table: a retraction must repeat its row exactly; compute it before the aggregate, use a join, or save with mode=\"update\"");
    }
  }

  private boolean dropsRetractions(boolean outermost) {
    return outermost && settings.mode() == OutputMode.UPDATE;
  }

  static boolean groups(LogicalPlan node) {
    return node instanceof Aggregate || node instanceof Window;
  }

  private Flow over(LogicalPlan node, List<Flow> inputs, boolean outermost) {
    Flow input = inputs.get(0);
    if (node instanceof Window) {
      throw refuse(
          node,
          "a stream can run only one function with 'over': row_number(), alone in a subquery whose rows are then filtered by a limit, as in 'where rn <= 3'");
    }
    if (node instanceof SubqueryAlias || node instanceof View) {
      return input;
    }
    if (node instanceof Aggregate aggregate) {
      return StreamGrouping.of(aggregate, input, this, outermost);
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
      return join(join, inputs, outermost);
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
    return expression.containsPattern(TreePattern.CURRENT_LIKE())
        || !expression.deterministic()
        || expression.exists(
            part ->
                part instanceof SubqueryExpression query
                    && Dimension.refreshesIn(query.plan()).findAny().isPresent());
  }

  private static LogicalPlan withInputs(LogicalPlan node, List<Flow> inputs) {
    return node.withNewChildren(seq(inputs.stream().map(Flow::plan).toList()));
  }

  private static Flow withoutCarried(Flow flow) {
    return flow.carried().isEmpty()
        ? flow
        : flow.through(new Project(seq(flow.visible()), flow.plan()));
  }

  private static List<Watermark> watermarksOf(List<Flow> inputs) {
    return inputs.stream().flatMap(input -> input.watermarks().stream()).toList();
  }

  private Flow observe(EventTimeWatermark node, Flow marked) {
    TimeObserver time = new TimeObserver(node, TimeObserver.sourcesOf(root));
    spark.sparkContext().register(time.watermark().newest());
    watermarks.add(time.watermark());
    LogicalPlan observed =
        time.observe(
            marked.plan().children().head(),
            list(node.child().output()).stream()
                .map(Attribute::exprId)
                .toList()
                .indexOf(node.eventTime().exprId()));
    // Spark's own node costs time on every row, so it stays only beneath what Spark keeps state
    // for.
    boolean needed =
        root.exists(
            above ->
                SparkOperators.keepsState(above)
                    && above.exists(
                        below ->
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

  private Flow join(Join join, List<Flow> inputs, boolean outermost) {
    if (!join.left().isStreaming() || !join.right().isStreaming()) {
      int side = join.left().isStreaming() ? 0 : 1;
      Flow stream = inputs.get(side);
      LogicalPlan table = inputs.get(1 - side).plan();
      boolean repeats = stream.retracts() && !dropsRetractions(outermost);
      if (repeats && Lookup.keepsStreamsRows(join)) {
        return Lookup.of(join, stream, table, this);
      }
      if (repeats && Dimension.refreshesIn(table).findAny().isPresent()) {
        throw refuse(
            join,
            "after an aggregate, a refreshed table takes only an inner or a left join; for a semi or an anti join, filter a left join by whether it found a row");
      }
      return stream.droppingRowsIn(withInputs(join, inputs));
    }
    if (inputs.stream().anyMatch(Flow::retracts)) {
      throw refuse(
          join,
          "two streams can be joined only before an aggregate, since a join cannot take a row back");
    }
    Flow joined =
        Flow.ofInserts(
            withInputs(join, inputs.stream().map(StreamRewrite::withoutCarried).toList()));
    return watermarksOf(inputs).isEmpty()
        ? joined
        : joined.withWatermarks(List.of(new Watermark.OfJoin()));
  }
}
