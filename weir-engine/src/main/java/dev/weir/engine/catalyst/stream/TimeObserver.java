package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.stream.NewestTimes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.streaming.StreamingRelationV2;
import org.apache.spark.sql.types.Metadata;

/**
 * Makes the rows under one watermark report their times, each with the source or Kafka partition
 * that it came from.
 */
public final class TimeObserver {
  /**
   * The key, in a time column's metadata, of the milliseconds that its times may lie ahead of the
   * clock.
   */
  public static final String MOST_AHEAD = "weir.maxAhead";

  private static final Duration MOST_AHEAD_BY_DEFAULT = Duration.ofDays(1);

  /** A plan, and what tells its rows' origin. */
  private record Tagged(LogicalPlan plan, Expression origin) {}

  private final List<ExprId> sources;
  private final Watermark.Marked watermark;

  /** The sources are the whole stream's, in order, each known by its first column. */
  TimeObserver(EventTimeWatermark node, List<ExprId> sources) {
    Metadata time = node.eventTime().metadata();
    this.sources = sources;
    this.watermark =
        new Watermark.Marked(
            UUID.randomUUID(),
            TimeUnit.MILLISECONDS.toMicros(EventTimeWatermark.getDelayMs(node.delay())),
            new ArrayList<>(),
            new NewestTimes(
                time.contains(MOST_AHEAD)
                    ? Duration.ofMillis(time.getLong(MOST_AHEAD))
                    : MOST_AHEAD_BY_DEFAULT));
  }

  static List<ExprId> sourcesOf(LogicalPlan plan) {
    return list(plan.collectLeaves()).stream()
        .filter(LogicalPlan::isStreaming)
        .map(leaf -> leaf.output().head().exprId())
        .toList();
  }

  Watermark.Marked watermark() {
    return watermark;
  }

  /**
   * Each branch of a union reports for itself, so that the optimizer can still move work into the
   * branches.
   */
  LogicalPlan observe(LogicalPlan node, int timeOrdinal) {
    if (node instanceof Union) {
      return node.withNewChildren(
          Scala.each(
              node.children(), child -> child.isStreaming() ? observe(child, timeOrdinal) : child));
    }
    Tagged tagged = tag(node);
    return new Project(
        seq(list(node.output())),
        new Filter(
            new ObserveTime(node.output().apply(timeOrdinal), tagged.origin, watermark.newest()),
            tagged.plan));
  }

  private Tagged tag(LogicalPlan node) {
    if (isKafka(node)) {
      Function<String, Attribute> column =
          name -> node.output().find(found -> found.name().equals(name)).get();
      Watermark.Origin origin =
          new Watermark.Origin(
              node.output().head().exprId(), sources.indexOf(node.output().head().exprId()), true);
      watermark.origins().add(origin);
      return withColumn(
          list(node.output()),
          new Tagged(node, origin.idOf(column.apply("topic"), column.apply("partition"))));
    }
    if (node instanceof Union && node.children().forall(LogicalPlan::isStreaming)) {
      LogicalPlan union =
          node.withNewChildren(
              Scala.each(
                  node.children(), child -> withColumn(list(child.output()), tag(child)).plan));
      return new Tagged(union, union.output().last());
    }
    List<LogicalPlan> streams =
        list(node.children()).stream().filter(LogicalPlan::isStreaming).toList();
    boolean passesColumnsOn =
        streams.size() == 1
            && !(node instanceof Union)
            && (node instanceof Project || streams.get(0).outputSet().subsetOf(node.outputSet()));
    if (!passesColumnsOn) {
      // Its rows cannot be told apart, so a backlog in any of its sources holds all of them back.
      List<ExprId> below = sourcesOf(node);
      long id = sources.indexOf(below.get(0));
      below.forEach(column -> watermark.origins().add(new Watermark.Origin(column, id, false)));
      return new Tagged(node, Expressions.literal(id));
    }
    Tagged child = tag(streams.get(0));
    if (node instanceof Project project) {
      return child.origin.foldable()
          ? new Tagged(node, child.origin)
          : withColumn(list(project.projectList()), child);
    }
    return new Tagged(
        node.withNewChildren(
            Scala.each(node.children(), input -> input.isStreaming() ? child.plan : input)),
        child.origin);
  }

  private static Tagged withColumn(List<? extends NamedExpression> columns, Tagged input) {
    Alias origin = Expressions.alias(input.origin, "origin");
    return new Tagged(
        new Project(seq(Stream.concat(columns.stream(), Stream.of(origin)).toList()), input.plan),
        origin.toAttribute());
  }

  private static boolean isKafka(LogicalPlan node) {
    return node instanceof StreamingRelationV2 source && source.table().name().startsWith("Kafka");
  }
}
