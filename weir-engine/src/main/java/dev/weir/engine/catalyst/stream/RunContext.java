package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;

import com.google.common.base.Suppliers;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.SharedHadoop;
import dev.weir.engine.runtime.stream.Batch;
import dev.weir.engine.runtime.stream.LiveStates;
import dev.weir.engine.runtime.text.SidePath;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.streaming.runtime.StreamExecution;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/** What the operators of one running stream share. */
final class RunContext implements AutoCloseable {
  private final org.apache.spark.sql.classic.SparkSession session;
  private final Checkpoint checkpoint;
  private final SharedHadoop hadoop;
  private final @Nullable SidePath side;
  private final ControlSource control;
  private final Broadcast<LiveStates> liveStates;
  private final LongAccumulator lateRows;
  private final UUID runId = UUID.randomUUID();

  /** The first batch may start before Spark hands the query over. */
  private final CompletableFuture<StreamExecution> execution = new CompletableFuture<>();

  private final Supplier<Backlog> backlog = Suppliers.memoize(() -> new Backlog(execution.join()));

  RunContext(
      org.apache.spark.sql.classic.SparkSession session,
      Checkpoint checkpoint,
      Optional<String> sidePath,
      ControlSource control) {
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

  org.apache.spark.sql.classic.SparkSession session() {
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
    return execution.join().getLatestExecutionContext().batchId();
  }

  Batch batch(int operator, long watermarkBefore, long watermark) {
    long now =
        TimeUnit.MILLISECONDS.toMicros(
            execution.join().getLatestExecutionContext().offsetSeqMetadata().batchTimestampMs());
    return new Batch(
        "stream %s, batch %d, operator %d".formatted(checkpoint.id(), batchNumber(), operator),
        operator,
        watermarkBefore,
        watermark,
        now,
        lateRows,
        side);
  }

  Set<Long> backlog(Watermark watermark) {
    return backlog.get().of(watermark);
  }

  /** Tells whether this is the batch after the last input, in which every window fires. */
  boolean isEnding() {
    return execution.join().getLatestExecutionContext().newData().keySet().forall(control::equals)
        && execution.join().getLatestExecutionContext().newData().nonEmpty();
  }

  /**
   * Returns the batch's late rows, those that Spark's own joins and deduplication dropped included.
   */
  long takeLateRows() {
    long count =
        lateRows.sum()
            + droppedBySpark(
                execution.join().getLatestExecutionContext().executionPlan().executedPlan());
    lateRows.reset();
    return count;
  }

  private static long droppedBySpark(SparkPlan node) {
    return Scala.optional(node.metrics().get("numRowsDroppedByWatermark"))
            .map(SQLMetric::value)
            .orElse(0L)
        + list(node.children()).stream().mapToLong(RunContext::droppedBySpark).sum();
  }

  @Override
  public void close() {
    if (!session.sparkContext().isStopped()) {
      liveStates.destroy();
      session.streams().stateStoreCoordinator().deactivateInstances(runId);
    }
  }
}
