package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.runtime.stream.NewestTimes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.XxHash64;

/** Where the event time of an operator's input comes from. */
sealed interface Watermark {
  /** Spark works out how far a join of two streams trails its inputs. */
  record OfJoin() implements Watermark {}

  /**
   * One that the script marks: how far it trails, where its rows come from, and their newest times
   * in the present batch.
   */
  record Marked(UUID node, long delayMicros, List<Origin> origins, NewestTimes newest)
      implements Watermark {
    boolean hasOneOrigin() {
      return origins.size() == 1 && !origins.get(0).byPartition();
    }

    /**
     * Returns the newest of these origins' times, but none past that of an origin that is behind.
     */
    static long newestOf(Map<Long, Long> times, Set<Long> behind) {
      return behind.isEmpty()
          ? times.values().stream().max(Long::compare).orElse(NewestTimes.NONE)
          : behind.stream()
              .mapToLong(origin -> times.getOrDefault(origin, NewestTimes.NONE))
              .min()
              .orElseThrow();
    }
  }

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
}
