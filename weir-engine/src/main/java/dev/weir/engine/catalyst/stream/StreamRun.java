package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.catalyst.Expressions;
import dev.weir.engine.catalyst.SqlSession;
import dev.weir.engine.runtime.stream.StreamException;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.StreamingQueryProgress;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * One run of a stream: its rewritten plan, its checkpoint, and the Spark query that feeds it
 * batches.
 */
public final class StreamRun implements Closeable {
  /**
   * Takes a batch. It must compute all of the rows exactly once, since that is what advances the
   * state.
   */
  @FunctionalInterface
  public interface BatchWriter {
    void write(Dataset<Row> rows, String streamId, long batch) throws IOException;
  }

  private final SqlSession own;
  private final OutputMode mode;
  private final StreamRewrite rewrite;
  private final Flow flow;
  private final List<String> names;
  private final List<String> folders;
  private final Consumer<String> notices;
  private final LongAccumulator lateRows;
  private final UUID runId = UUID.randomUUID();
  private @Nullable Checkpoint checkpoint;
  private @Nullable StreamingQuery query;
  private volatile boolean inputOver;
  private volatile boolean ending;
  private final AtomicLong lateInAll = new AtomicLong();

  /** Plans the stream, or refuses it. Nothing is written until it starts. */
  public StreamRun(
      SqlSession session, Dataset<Row> table, StreamSettings settings, Consumer<String> notices) {
    OutputMode mode = settings.mode();
    this.rewrite = new StreamRewrite(session.spark().sparkContext(), mode);
    LogicalPlan plan = StreamSources.planOf(table);
    this.flow = rewrite.rewrite(plan);
    refuseIfUnfit(plan, mode);
    this.own = session.copy();
    this.mode = mode;
    this.folders = StreamSources.folders(table);
    this.names = List.of(table.columns());
    this.notices = notices;
    this.lateRows = session.spark().sparkContext().longAccumulator();
    // Adaptive execution would change the partitions that the state is kept in.
    session().conf().set("spark.sql.adaptive.enabled", false);
  }

  private void refuseIfUnfit(LogicalPlan plan, OutputMode wanted) {
    if (wanted == OutputMode.APPEND && flow.retracts()) {
      throw new StreamException(
          "this result keeps changing, so it cannot be appended; save it with mode=\"changelog\", or group by a window over a column with a watermark");
    }
    if (wanted == OutputMode.UPDATE && flow.deletes()) {
      throw new StreamException(
          "rows of this result can be deleted, which mode=\"update\" cannot say; use mode=\"changelog\"");
    }
    if (wanted == OutputMode.COMPLETE && hasRowsOutsideGrouping(plan)) {
      throw new StreamException(
          "mode=\"complete\" needs every row to come from an aggregate; use mode=\"append\"");
    }
  }

  private static boolean hasRowsOutsideGrouping(LogicalPlan node) {
    return node.isStreaming()
        && !(node instanceof Aggregate)
        && (node.children().isEmpty() || node.children().exists(StreamRun::hasRowsOutsideGrouping));
  }

  /** Returns the columns that the sink is given, as an empty table. */
  public Dataset<Row> columns() {
    return forSink(session().createDataFrame(List.<Row>of(), numbered().schema()), 0);
  }

  /**
   * The query's columns by position, since their names may repeat; then the change's symbol and
   * number.
   */
  private Project numbered() {
    List<Expression> columns =
        new ArrayList<>(
            list(flow.plan().output()).stream()
                .filter(column -> !flow.carried().contains(column))
                .toList());
    columns.addAll(flow.changes());
    return new Project(
        seq(
            IntStream.range(0, columns.size())
                .mapToObj(
                    index ->
                        Expressions.alias(
                            columns.get(index), "c" + index, NamedExpression.newExprId()))
                .toList()),
        flow.plan());
  }

  private Dataset<Row> forSink(Dataset<Row> batch, long number) {
    String symbol = flow.retracts() ? "c" + names.size() : "'+I'";
    Dataset<Row> rows = batch;
    if (mode == OutputMode.UPDATE) {
      rows = rows.where(symbol + " like '+%'");
    } else if (mode == OutputMode.CHANGELOG && flow.pairsBroken()) {
      // Half an update is an insert or a delete.
      String change = "c" + (names.size() + 1);
      String whole =
          "min(%1$s) over (partition by %2$s) <> max(%1$s) over (partition by %2$s)"
              .formatted(symbol, change);
      rows =
          rows.withColumn(
                  symbol,
                  functions.expr(
                      "case when %s then %2$s when %2$s like '+%%' then '+I' else '-D' end"
                          .formatted(whole, symbol)))
              .sortWithinPartitions(functions.col(change), functions.col(symbol).desc());
    }
    List<Column> columns = new ArrayList<>();
    if (mode == OutputMode.CHANGELOG) {
      columns.addAll(List.of(functions.expr(symbol).as("_op"), functions.lit(number).as("_batch")));
    }
    IntStream.range(0, names.size())
        .forEach(index -> columns.add(functions.col("c" + index).as(names.get(index))));
    return rows.select(columns.toArray(Column[]::new));
  }

  public void open(String location) throws IOException {
    int partitions = session().sparkContext().defaultParallelism();
    checkpoint =
        Checkpoint.open(
            location,
            own.hadoop(),
            partitions,
            folders,
            rewrite.groupings().stream().map(Grouping::description).toList());
    rewrite.groupings().forEach(grouping -> grouping.join(this));
    if (checkpoint.location().startsWith("file:")) {
      // The default starts a process for every file that it writes.
      session()
          .conf()
          .set(
              "spark.sql.streaming.checkpointFileManagerClass",
              "org.apache.spark.sql.execution.streaming.checkpointing.FileSystemBasedCheckpointFileManager");
    }
  }

  /** Tells whether the checkpoint that was opened has had a batch before. */
  public boolean resumes() {
    return checkpoint().resumes();
  }

  /** Runs until the input that is there now is done. */
  public void catchUp(BatchWriter writer) throws IOException {
    start(writer, Trigger.AvailableNow());
    await();
  }

  /** Declares the input over, after {@link #catchUp}, so that every open window fires. */
  public void end(BatchWriter writer) throws IOException {
    if (rewrite.groupings().stream().anyMatch(grouping -> grouping.phase().closes())) {
      inputOver = true;
      catchUp(writer);
    }
  }

  public void runInBackground(BatchWriter writer, Duration betweenBatches) throws IOException {
    start(writer, Trigger.ProcessingTime(betweenBatches.toMillis()));
  }

  private void start(BatchWriter writer, Trigger trigger) throws IOException {
    Project rows = numbered();
    LogicalPlan signal =
        StreamSources.endSignal(session(), rows.schema(), () -> inputOver, () -> ending = true);
    Dataset<Row> stream =
        org.apache.spark.sql.classic.Dataset.ofRows(
            session(), new Union(seq(List.of(rows, signal)), false, false));
    VoidFunction2<Dataset<Row>, Long> eachBatch =
        (batch, number) -> {
          writer.write(forSink(batch, number), checkpoint().id(), number);
          report();
        };
    try {
      query =
          stream
              .writeStream()
              .option("checkpointLocation", checkpoint().location())
              .trigger(trigger)
              .foreachBatch(eachBatch)
              .start();
    } catch (TimeoutException stillRunning) {
      throw new IOException("another stream is using this checkpoint", stillRunning);
    }
  }

  private void report() {
    long ahead =
        rewrite.watermarks().stream()
            .mapToLong(watermark -> watermark.newest().tooFarAhead())
            .sum();
    if (ahead > 0) {
      notices.accept(
          ahead + " rows are more than a day ahead of the clock, and did not move the watermark");
    }
    if (lateRows.sum() > 0) {
      notices.accept(
          "late rows dropped: %d in this batch, %d since the start"
              .formatted(lateRows.sum(), lateInAll.addAndGet(lateRows.sum())));
    }
    lateRows.reset();
    rewrite.watermarks().forEach(watermark -> watermark.newest().reset());
  }

  /** Waits up to this long, and tells whether the stream has stopped. Its failure is thrown. */
  public boolean hasStoppedWithin(Duration patience) {
    try {
      return requireNonNull(query).awaitTermination(patience.toMillis());
    } catch (StreamingQueryException failure) {
      throw new IllegalStateException(failure.getCause());
    }
  }

  private void await() {
    while (!hasStoppedWithin(Duration.ofDays(1))) {
      // A large backlog may take that long.
    }
  }

  @Override
  public void close() throws IOException {
    try (own) {
      if (query != null) {
        query.stop();
      }
      session().streams().stateStoreCoordinator().deactivateInstances(runId);
    } catch (TimeoutException stuck) {
      throw new IOException("the stream did not stop", stuck);
    }
  }

  org.apache.spark.sql.classic.SparkSession session() {
    return (org.apache.spark.sql.classic.SparkSession) own.spark();
  }

  Checkpoint checkpoint() {
    return requireNonNull(checkpoint);
  }

  UUID runId() {
    return runId;
  }

  LongAccumulator lateRows() {
    return lateRows;
  }

  boolean isEnding() {
    return ending;
  }

  /** Returns the name of the stream's checkpoint, which stays the same from run to run. */
  public String id() {
    return checkpoint().id();
  }

  /** Any thread may ask. */
  public StreamStatus status() {
    StreamingQueryProgress last = query == null ? null : query.lastProgress();
    return new StreamStatus(
        last == null ? 0 : last.processedRowsPerSecond(), Optional.empty(), 0, lateInAll.get());
  }

  /** Returns the reports of the latest batches as JSON, oldest first. */
  public List<String> recentProgress() {
    return query == null
        ? List.of()
        : Stream.of(query.recentProgress()).map(StreamingQueryProgress::json).toList();
  }

  /**
   * Lets the present batch end, and starts no other. Any thread may call this, and it returns once
   * the stream has stopped.
   */
  public void stop() throws IOException {
    try {
      if (query != null) {
        query.stop();
      }
    } catch (TimeoutException stuck) {
      throw new IOException("the stream did not stop", stuck);
    }
  }
}
