package dev.weir.engine.catalyst.stream;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.stream.NewestTime;
import dev.weir.engine.runtime.stream.StreamPass;
import dev.weir.engine.runtime.stream.StreamPhase;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkException;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.streaming.state.NoPrefixKeyStateEncoderSpec;
import org.apache.spark.sql.execution.streaming.state.StateStoreRDD;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/**
 * The driver's side of one stateful operator: it moves the watermark, and runs each batch against
 * the state.
 */
final class Grouping {
  private final int number;
  private final StreamPhase phase;
  private final List<Watermark> watermarks;
  private final String description;
  private @Nullable StreamRun run;

  Grouping(int number, StreamPhase phase, List<Watermark> watermarks, String description) {
    this.number = number;
    this.phase = phase;
    this.watermarks = watermarks;
    this.description = description;
  }

  StreamPhase phase() {
    return phase;
  }

  /** Returns what must stay the same for a checkpoint to fit. */
  String description() {
    return description;
  }

  void join(StreamRun started) {
    run = started;
  }

  int partitions() {
    return requireNonNull(run).checkpoint().partitions();
  }

  RDD<InternalRow> execute(RDD<InternalRow> shuffled) throws IOException {
    StreamRun stream = requireNonNull(run);
    Checkpoint checkpoint = stream.checkpoint();
    long batch = Long.parseLong(shuffled.context().getLocalProperty("streaming.sql.batchId"));
    long before = NewestTime.NONE;
    long after = before;
    if (phase.closes()) {
      before = checkpoint.watermarkBefore(number, batch);
      readInput(shuffled);
      // An input without rows is idle, and holds nothing back.
      long seen =
          watermarks.stream()
              .filter(input -> input.newest().value() != NewestTime.NONE)
              .mapToLong(input -> input.newest().value() - input.delayMicros())
              .min()
              .orElse(before);
      after = stream.isEnding() ? StreamPass.END_OF_TIME : Math.max(before, seen);
      checkpoint.saveWatermark(number, batch, after);
    }
    StructType keys = Rows.structOf(phase.keyTypes());
    ClassTag<InternalRow> rows = ClassTag$.MODULE$.apply(InternalRow.class);
    return new StateStoreRDD<>(
        shuffled,
        new StreamPass.Batch(phase, number, before, after, stream.lateRows()),
        checkpoint.stateLocation(),
        stream.runId(),
        number,
        batch,
        scala.Option.empty(),
        scala.Option.empty(),
        keys,
        phase.stateType(),
        new NoPrefixKeyStateEncoderSpec(keys),
        stream.session().sessionState(),
        scala.Option.apply(stream.session().streams().stateStoreCoordinator()),
        false,
        Scala.map(Map.of()),
        false,
        rows,
        rows);
  }

  /**
   * Runs the shuffle's first half now, so that the batch's newest time is known before its second.
   */
  private static void readInput(RDD<InternalRow> shuffled) {
    ShuffleDependency<?, ?, ?> shuffle =
        (ShuffleDependency<?, ?, ?>) shuffled.dependencies().head();
    if (shuffle.rdd().getNumPartitions() > 0) {
      try {
        shuffled.context().submitMapStage(shuffle).get();
      } catch (SparkException failure) {
        throw new IllegalStateException(failure);
      }
    }
  }

  @Override
  public String toString() {
    return phase.toString();
  }
}
