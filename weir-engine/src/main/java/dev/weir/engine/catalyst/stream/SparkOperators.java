package dev.weir.engine.catalyst.stream;

import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.stream.NewestTimes;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.DeduplicateWithinWatermark;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.streaming.operators.stateful.EventTimeWatermarkExec;
import org.apache.spark.sql.execution.streaming.operators.stateful.join.StreamingSymmetricHashJoinExec;

/**
 * The operators that Spark itself runs with state, which join two streams or drop duplicates, and
 * the watermark of its own that they follow.
 */
final class SparkOperators {
  /** Spark's watermark once the input is declared over: the year 10000, in milliseconds. */
  static final long END_OF_TIME = 253_402_300_800_000L;

  private SparkOperators() {}

  static boolean keepsState(LogicalPlan node) {
    return node.isStreaming()
        && (node instanceof Distinct
            || node instanceof Deduplicate
            || node instanceof DeduplicateWithinWatermark
            || joinsStreams(node));
  }

  private static boolean joinsStreams(LogicalPlan node) {
    return node instanceof Join && node.children().forall(LogicalPlan::isStreaming);
  }

  /** Tells whether a node holds rows back until the watermark shows that they have no match. */
  static boolean awaitsWatermark(LogicalPlan node) {
    return joinsStreams(node) && !(((Join) node).joinType() instanceof InnerLike);
  }

  static long droppedRows(SparkPlan batch) {
    return Lineage.nodesOf(batch).stream()
        .mapToLong(node ->
            Scala.optional(node.metrics().get("numRowsDroppedByWatermark"))
                .map(SQLMetric::value)
                .orElse(0L))
        .sum();
  }

  /**
   * Replaces the newest times that Spark saw in a batch, in microseconds, before it moves its
   * watermark by them.
   */
  static void steer(SparkPlan batch, Function<UUID, OptionalLong> newestByNode) {
    Lineage.nodesOf(batch).stream()
        .forEach(node -> {
          if (node instanceof EventTimeWatermarkExec watermark) {
            watermark.eventTimeStats().reset();
            newestByNode
                .apply(watermark.nodeId())
                .ifPresent(
                    time -> watermark.eventTimeStats().add(DateTimeUtils.microsToMillis(time)));
          }
        });
  }

  /**
   * Returns the time, in microseconds, that no later row of a plan's joins of streams lies before.
   */
  static long watermarkOfJoins(SparkPlan plan) {
    return Lineage.nodesOf(plan).stream()
        .flatMap(node ->
            node instanceof StreamingSymmetricHashJoinExec join ? Stream.of(join) : Stream.empty())
        .mapToLong(join ->
            Scala.optional(join.eventTimeWatermarkForEviction())
                .map(Long.class::cast)
                .filter(millis -> millis > 0)
                .flatMap(millis -> Scala.optional(join.produceOutputWatermark(millis)))
                .map(millis -> DateTimeUtils.millisToMicros((Long) millis))
                .orElse(NewestTimes.NONE))
        .min()
        .orElse(NewestTimes.NONE);
  }
}
