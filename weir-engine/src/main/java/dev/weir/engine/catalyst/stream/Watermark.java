package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.runtime.stream.NewestTimes;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.XxHash64;

/**
 * One watermark of a stream's plan: how far it trails, where its rows come from, and their newest
 * times in the present batch.
 */
record Watermark(long delayMicros, List<Origin> origins, NewestTimes newest) {
  /**
   * A source whose backlog holds the watermark back.
   *
   * @param column a column of the source's node, by which it is found in Spark's plan
   * @param id that its rows carry; with {@code byPartition}, only the seed of theirs
   */
  record Origin(ExprId column, long id, boolean byPartition) {
    /** Returns the id of the rows of one Kafka partition. */
    Expression idOf(Expression topic, Expression partition) {
      return new XxHash64(seq(List.of(topic, partition)), id);
    }
  }

  boolean hasOneOrigin() {
    return origins.size() == 1 && !origins.get(0).byPartition();
  }
}
