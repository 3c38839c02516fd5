package dev.weir.engine.catalyst.stream;

import dev.weir.engine.catalyst.jdbc.KeyedJoin;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;

/** Plans a stream's join, to a table or to another stream. */
final class StreamJoins {
  private StreamJoins() {}

  /** A database's table that is joined by key is looked up, and so never held whole. */
  static Optional<Flow> lookedUp(LogicalPlan parent, LogicalPlan child) {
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

  static Flow of(Join join, List<Flow> inputs, StreamPlan stream, boolean outermost) {
    return join.left().isStreaming() && join.right().isStreaming()
        ? ofStreams(join, inputs)
        : withTable(join, inputs, stream, outermost);
  }

  private static Flow withTable(
      Join join, List<Flow> inputs, StreamPlan stream, boolean outermost) {
    int side = join.left().isStreaming() ? 0 : 1;
    Flow changes = inputs.get(side);
    LogicalPlan table = inputs.get(1 - side).plan();
    boolean repeats = changes.retracts() && !stream.dropsRetractions(outermost);
    if (repeats && Lookup.keepsStreamsRows(join)) {
      return Lookup.of(join, changes, table, stream);
    }
    if (repeats && Dimension.refreshesIn(table).findAny().isPresent()) {
      throw StreamPlan.refuse(
          join,
          "after an aggregate, a refreshed table takes only an inner or a left join; for a semi or an anti join, filter a left join by whether it found a row");
    }
    return changes.droppingRowsIn(Flow.planOf(join, inputs));
  }

  private static Flow ofStreams(Join join, List<Flow> inputs) {
    if (inputs.stream().anyMatch(Flow::retracts)) {
      throw StreamPlan.refuse(
          join,
          "two streams can be joined only before an aggregate, since a join cannot take a row back");
    }
    Flow joined = Flow.ofInserts(join, inputs);
    return Flow.watermarksOf(inputs).isEmpty()
        ? joined
        : joined.withWatermarks(List.of(new Watermark.OfJoin()));
  }
}
