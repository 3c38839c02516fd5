package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.seq;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.engine.catalyst.SqlSession;
import dev.weir.engine.catalyst.nodes.Datasets;
import dev.weir.engine.runtime.stream.Batch;
import dev.weir.engine.runtime.stream.NewestTimes;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.streaming.checkpointing.FileSystemBasedCheckpointFileManager;
import org.apache.spark.sql.execution.streaming.runtime.StreamingQueryWrapper;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.StreamingQueryProgress;
import org.apache.spark.sql.streaming.Trigger;
import org.jspecify.annotations.Nullable;

/**
 * One run of a stream: its rewritten plan, its checkpoint, and the Spark query that feeds it
 * batches.
 */
public final class StreamRun implements Closeable {
  private static final Duration TURN = Duration.ofMillis(10);

  /** A batch may never end, as when a function loops. */
  private static final Duration FOR_LAST_BATCH = Duration.ofSeconds(30);

  /**
   * Adaptive execution would run the operators' stages again whenever it changed its plan. The
   * others make each batch quicker to plan, and to describe for Spark's listeners.
   */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "spark.sql.adaptive.enabled",
          "false",
          "spark.sql.constraintPropagation.enabled",
          "false",
          "spark.sql.ui.explainMode",
          "simple",
          "spark.sql.debug.maxToStringFields",
          "1");

  /**
   * Takes a batch. It must compute all of the rows exactly once, since that is what advances the
   * state.
   */
  @FunctionalInterface
  public interface BatchWriter {
    void write(Dataset<Row> rows, String streamId, long batch) throws IOException;
  }

  private final SqlSession own;
  private final StreamSettings settings;
  private final StreamPlan stream;
  private final SinkColumns sink;
  private final List<String> sources;
  private final ControlSource control;
  private final RowNotices notices;
  private @Nullable RunContext context;
  private volatile boolean interrupted;
  private volatile @Nullable StreamingQuery query;

  /** Plans the stream, or refuses it. Nothing is written until it starts. */
  public StreamRun(
      SqlSession session, Dataset<Row> table, StreamSettings settings, Consumer<String> notices) {
    LogicalPlan plan = StreamSources.planOf(table);
    this.settings = settings;
    this.stream = new StreamPlan(plan, settings);
    Flow rewritten = StreamRewrite.of(table.queryExecution().sparkSession(), stream);
    this.sink = new SinkColumns(plan, rewritten, settings.mode());
    this.sources = StreamSources.names(plan);
    this.own = session.copy();
    own.functions().callOnlyInTasks();
    this.control = new ControlSource(session(), sink.numbered().schema());
    this.notices = new RowNotices(notices, settings);
    SETTINGS.forEach(session().conf()::set);
  }

  /** Returns the columns that the sink is given, as an empty table. */
  public Dataset<Row> columns() {
    return sink.shape(session().createDataFrame(List.<Row>of(), control.schema()), 0);
  }

  /**
   * The checkpoint must be this run's alone, which {@code stillOwned} makes sure of in each batch.
   */
  public void open(String location, IORunnable stillOwned) throws IOException {
    Path root = new Path(location).getFileSystem(own.hadoop()).makeQualified(new Path(location));
    if (root.toUri().getScheme().equals("file")) {
      // The default starts a process for every file that it writes.
      session()
          .conf()
          .set(
              "spark.sql.streaming.checkpointFileManagerClass",
              FileSystemBasedCheckpointFileManager.class.getName());
    }
    String storeSetting = SQLConf.STATE_STORE_PROVIDER_CLASS().key();
    List<String> groupings =
        stream.operators().stream()
            .filter(operator -> !operator.isLookup())
            .map(Stateful::description)
            .toList();
    Checkpoint checkpoint =
        new Checkpoint(
            root,
            own.hadoop(),
            stillOwned,
            Checkpoint.Description.fresh(
                session().sparkContext().defaultParallelism(),
                session().conf().getAll().getOrElse(storeSetting, () -> ""),
                sources,
                groupings));
    if (checkpoint.usesSparksStore()) {
      session().conf().set(storeSetting, checkpoint.store());
    }
    RunContext opened =
        new RunContext(session(), checkpoint, settings.sidePath(), control, sparkAwaitsWatermark());
    stream.operators().forEach(operator -> operator.join(opened));
    context = opened;
  }

  /** Tells whether the checkpoint that was opened has had a batch before. */
  public boolean resumes() {
    return context().checkpoint().resumes();
  }

  /** Returns the name of the stream's checkpoint, which stays the same from run to run. */
  public String id() {
    return context().checkpoint().id();
  }

  /** Runs until the input that is there now is done. */
  public void catchUp(BatchWriter writer) throws IOException {
    start(writer, Trigger.AvailableNow());
    while (!hasStoppedWithin(Duration.ofDays(1))) {
      // A large backlog may take that long.
    }
  }

  /** Catches up and then declares the input over, so that every open window fires. */
  public void runToEnd(BatchWriter writer) throws IOException {
    control.addBatches(
        sparkAwaitsWatermark() || stream.operators().stream().anyMatch(Stateful::closesWindows));
    catchUp(writer);
  }

  public void runInBackground(BatchWriter writer, Duration betweenBatches) throws IOException {
    start(writer, Trigger.ProcessingTime(betweenBatches.toMillis()));
  }

  private boolean sparkAwaitsWatermark() {
    return stream.root().exists(SparkOperators::awaitsWatermark);
  }

  private void start(BatchWriter writer, Trigger trigger) throws IOException {
    // The whole result is due at once, though there may be no new input.
    if (settings.mode() == OutputMode.COMPLETE && resumes() && !sparkAwaitsWatermark()) {
      control.addBatches(true);
    }
    LogicalPlan rows = StreamSources.forRun(sink.numbered(), context());
    VoidFunction2<Dataset<Row>, Long> eachBatch =
        (batch, number) -> {
          context().checkpoint().begin(number);
          writer.write(sink.shape(batch, number), id(), number);
          endBatch();
        };
    try {
      StreamingQuery started =
          Datasets.of(session(), new Union(seq(List.of(rows, control.relation())), false, false))
              .writeStream()
              .option("checkpointLocation", context().checkpoint().location())
              .trigger(trigger)
              .foreachBatch(eachBatch)
              .start();
      query = started;
      context().started(((StreamingQueryWrapper) started).streamingQuery());
      if (interrupted) {
        interrupt();
      }
    } catch (TimeoutException stillRunning) {
      throw new IOException("another stream is using this checkpoint", stillRunning);
    }
  }

  private void endBatch() {
    stream.operators().forEach(Stateful::endBatch);
    context().steerSpark(stream.watermarks());
    if (context().isEnding()
        || (settings.mode() == OutputMode.COMPLETE && !sparkAwaitsWatermark())) {
      control.addBatches(false);
    }
    stream.watermarks().forEach(watermark -> notices.takeStrayTimes(watermark.newest()));
    notices.addLateRows(context().takeLateRows());
  }

  /** Any thread may ask. */
  public StreamStatus status() {
    StreamingQuery running = query;
    StreamingQueryProgress last = running == null ? null : running.lastProgress();
    Optional<Instant> watermark =
        stream.operators().stream()
            .map(Stateful::watermark)
            .filter(time -> time != NewestTimes.NONE && time != Batch.END_OF_TIME)
            .min(Long::compare)
            .map(DateTimeUtils::microsToInstant);
    return new StreamStatus(
        last == null ? 0 : last.processedRowsPerSecond(),
        watermark,
        stream.operators().stream().mapToLong(Stateful::keys).sum(),
        notices.lateRows());
  }

  /** Returns the reports of the latest batches as JSON, oldest first. */
  public List<String> recentProgress() {
    StreamingQuery running = query;
    return running == null
        ? List.of()
        : Stream.of(running.recentProgress()).map(StreamingQueryProgress::json).toList();
  }

  /** Waits up to this long, and tells whether the stream has stopped. Its failure is thrown. */
  public boolean hasStoppedWithin(Duration patience) {
    try {
      return requireNonNull(query).awaitTermination(patience.toMillis());
    } catch (StreamingQueryException failure) {
      throw new IllegalStateException(failure.getCause());
    }
  }

  /**
   * Lets the present batch end, unless that takes too long, and starts no other. Any thread may
   * call this, and it returns once the stream has stopped.
   */
  public void stop() throws IOException {
    control.hold();
    StreamingQuery running = query;
    Stopwatch waited = Stopwatch.createStarted();
    while (running != null
        && waited.elapsed().compareTo(FOR_LAST_BATCH) < 0
        && running.isActive()
        && running.status().isTriggerActive()
        && !control.isHeld()) {
      Uninterruptibles.sleepUninterruptibly(TURN);
    }
    interrupt();
  }

  /** Stops at once; a run that has not quite started stops as soon as it has. */
  public void interrupt() throws IOException {
    interrupted = true;
    StreamingQuery running = query;
    try {
      if (running != null) {
        running.stop();
      }
    } catch (TimeoutException stuck) {
      throw new IOException("the stream did not stop", stuck);
    }
  }

  @Override
  public void close() throws IOException {
    try (own;
        RunContext opened = context) {
      interrupt();
      if (opened != null) {
        opened.checkpoint().end();
      }
    }
    notices.sumUp();
  }

  private SparkSession session() {
    return (SparkSession) own.spark();
  }

  private RunContext context() {
    return requireNonNull(context);
  }
}
