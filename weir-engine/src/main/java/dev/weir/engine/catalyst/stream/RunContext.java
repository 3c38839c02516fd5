package dev.weir.engine.catalyst.stream;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.weir.engine.runtime.SharedHadoop;
import dev.weir.engine.runtime.stream.Batch;
import dev.weir.engine.runtime.stream.LiveStates;
import dev.weir.engine.runtime.stream.NewestTimes;
import dev.weir.engine.runtime.stream.StreamException;
import dev.weir.engine.runtime.text.SidePath;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.streaming.runtime.StreamExecution;
import org.apache.spark.sql.execution.streaming.runtime.StreamExecutionContext;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/** What the operators of one running stream share. */
final class RunContext implements AutoCloseable {
  private final SparkSession session;
  private final Checkpoint checkpoint;
  private final SharedHadoop hadoop;
  private final @Nullable SidePath side;
  private final ControlSource control;
  private final boolean sparkAwaitsWatermark;
  private final Broadcast<LiveStates> liveStates;
  private final LongAccumulator lateRows;
  private final UUID runId = UUID.randomUUID();

  /** The first batch may start before Spark hands the query over. */
  private final CompletableFuture<StreamExecution> execution = new CompletableFuture<>();

  private final Supplier<Backlog> backlog = Suppliers.memoize(() -> new Backlog(execution.join()));

  RunContext(
      SparkSession session,
      Checkpoint checkpoint,
      Optional<String> sidePath,
      ControlSource control,
      boolean sparkAwaitsWatermark) {
    this.sparkAwaitsWatermark = sparkAwaitsWatermark;
    this.session = session;
    this.checkpoint = checkpoint;
    this.hadoop = SharedHadoop.of(session.sparkContext(), session.sessionState().newHadoopConf());
    this.side = sidePath.map(folder -> new SidePath(folder, hadoop)).orElse(null);
    this.control = control;
    this.liveStates =
        JavaSparkContext.fromSparkContext(session.sparkContext()).broadcast(new LiveStates());
    this.lateRows = session.sparkContext().longAccumulator();
  }

  void started(StreamExecution running) {
    execution.complete(running);
  }

  SparkSession session() {
    return session;
  }

  Checkpoint checkpoint() {
    return checkpoint;
  }

  SharedHadoop hadoop() {
    return hadoop;
  }

  Optional<SidePath> side() {
    return Optional.ofNullable(side);
  }

  Broadcast<LiveStates> liveStates() {
    return liveStates;
  }

  UUID runId() {
    return runId;
  }

  long batchNumber() {
    return inHand().batchId();
  }

  Batch batch(int operator, long watermarkBefore, long watermark) {
    long now = TimeUnit.MILLISECONDS.toMicros(inHand().offsetSeqMetadata().batchTimestampMs());
    return new Batch(
        "stream %s, batch %d, operator %d".formatted(checkpoint.id(), batchNumber(), operator),
        operator,
        watermarkBefore,
        watermark,
        now,
        lateRows,
        side);
  }

  Set<Long> backlog(Watermark.Marked watermark) {
    return backlog.get().of(watermark);
  }

  /**
   * Tells whether this is the last batch, in which every window fires. Where Spark holds rows back,
   * one batch before it must first move Spark's watermark.
   */
  boolean isEnding() {
    return inputIsOver() && (!sparkAwaitsWatermark || sparkHasEnded());
  }

  private boolean inputIsOver() {
    return inHand().newData().nonEmpty() && inHand().newData().keySet().forall(control::equals);
  }

  private boolean sparkHasEnded() {
    return inHand().offsetSeqMetadata().batchWatermarkMs() >= SparkOperators.END_OF_TIME;
  }

  /** Makes Spark's watermark heed backlogs, the clock and the end of the input, as Weir's does. */
  void steerSpark(List<Watermark.Marked> watermarks) {
    Map<UUID, Watermark.Marked> byNode = Maps.uniqueIndex(watermarks, Watermark.Marked::node);
    SparkOperators.steer(
        inHand().executionPlan().executedPlan(),
        node -> {
          Watermark.Marked watermark = requireNonNull(byNode.get(node));
          long newest =
              sparkAwaitsWatermark && inputIsOver()
                  ? TimeUnit.MILLISECONDS.toMicros(SparkOperators.END_OF_TIME)
                      + watermark.delayMicros()
                  : Watermark.Marked.newestOf(
                      watermark.newest().value(),
                      watermark.hasOneOrigin() ? Set.of() : backlog(watermark));
          return newest == NewestTimes.NONE ? OptionalLong.empty() : OptionalLong.of(newest);
        });
  }

  /** Returns the batch's late rows, those that Spark's own operators dropped included. */
  long takeLateRows() {
    long count =
        lateRows.sum() + SparkOperators.droppedRows(inHand().executionPlan().executedPlan());
    lateRows.reset();
    if (count > 0 && sparkHasEnded()) {
      throw StreamException.ended();
    }
    return count;
  }

  private StreamExecutionContext inHand() {
    return execution.join().getLatestExecutionContext();
  }

  @Override
  public void close() {
    if (!session.sparkContext().isStopped()) {
      liveStates.destroy();
      session.streams().stateStoreCoordinator().deactivateInstances(runId);
    }
  }
}
