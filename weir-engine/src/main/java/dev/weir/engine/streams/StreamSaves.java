package dev.weir.engine.streams;

import com.google.common.io.Closer;
import dev.weir.engine.catalyst.kafka.KafkaPlans;
import dev.weir.engine.catalyst.results.ResultRows;
import dev.weir.engine.catalyst.stream.Checkpoint;
import dev.weir.engine.catalyst.stream.OutputMode;
import dev.weir.engine.catalyst.stream.StreamRun;
import dev.weir.engine.catalyst.stream.StreamSettings;
import dev.weir.engine.catalyst.stream.StreamSources;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.RunningStream;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Claim;
import dev.weir.engine.files.Claims;
import dev.weir.engine.files.Locations;
import dev.weir.engine.runtime.stream.StreamException;
import dev.weir.lang.results.ResultSink;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Starts the stream of a {@code save}, and waits for it as its options say. */
public final class StreamSaves {
  /** Makes the sink ready, given the columns that it will get. */
  @FunctionalInterface
  public interface Sink {
    StreamRun.BatchWriter open(Dataset<Row> columns, boolean resumes) throws IOException;
  }

  private StreamSaves() {}

  /** Returns what the sink would get, or refuses the stream. Nothing runs. */
  public static Dataset<Row> rehearse(
      Workspace workspace, Dataset<Row> table, StreamOptions options) throws IOException {
    try (StreamRun run = new StreamRun(workspace.sql(), table, options.settings(), notice -> {})) {
      return workspace.spark().createDataFrame(List.<Row>of(), run.columns().schema());
    }
  }

  public static void start(
      Workspace workspace, Dataset<Row> table, StreamOptions options, Caller caller, Sink sink)
      throws IOException {
    String checkpoint =
        options.checkpoint().isPresent() ? options.checkpoint().get() : temporaryFolder(workspace);
    Dataset<Row> positioned = options.until().isPresent() ? KafkaPlans.forCatchingUp(table) : table;
    Closer resources = Closer.create();
    try {
      RunningStream stream =
          resources.register(open(workspace, positioned, options, checkpoint, caller));
      StreamRun run = stream.run();
      StreamRun.BatchWriter writer = sink.open(run.columns(), run.resumes());
      if (run.resumes()) {
        caller.notice(
            "resuming from the checkpoint "
                + checkpoint
                + "; input that it has seen is not read again");
      }
      caller.started(stream);
      if (options.until().isEmpty()) {
        run.runInBackground(writer, options.betweenBatches());
        workspace.streams().closeWhenStopped(stream, caller.statement());
        resources = Closer.create();
        return;
      }
      caller.whenCancelled(stream::stopNow);
      if (options.until().get() == StreamOptions.Until.END) {
        run.runToEnd(writer);
      } else {
        run.catchUp(writer);
      }
      stream.failIfStopped();
    } finally {
      resources.close();
    }
  }

  /** Takes the checkpoint and the name, which the stream holds until it is closed. */
  private static RunningStream open(
      Workspace workspace,
      Dataset<Row> table,
      StreamOptions options,
      String checkpoint,
      Caller caller)
      throws IOException {
    Closer held = Closer.create();
    try {
      // The claim is the last to go.
      Closer claims = held.register(Closer.create());
      Announcer announcer =
          held.register(new Announcer(List.copyOf(caller.listenersOfNextStream())));
      caller.listenersOfNextStream().clear();
      StreamRun run =
          held.register(new StreamRun(workspace.sql(), table, options.settings(), caller::notice));
      Claim claim = claims.register(claim(checkpoint, workspace.sql().hadoop()));
      run.open(checkpoint, claim::verify);
      RunningStream stream = workspace.streams().add(run, held, caller);
      announcer.listenTo(stream.job().name(), run.columns().sparkSession());
      held = Closer.create();
      return stream;
    } finally {
      held.close();
    }
  }

  private static Claim claim(String checkpoint, Configuration hadoop) throws IOException {
    Path location = new Path(Locations.qualified(checkpoint, hadoop));
    Path tickets = new Path(Checkpoint.filesIn(location), "claims");
    return new Claims(location.getFileSystem(hadoop), location, List.of(tickets))
        .tryToTake()
        .orElseThrow(() ->
            new StreamException(
                "a running stream is using the checkpoint %s, in this process or another; stop that one, or give this one another checkpointLocation"
                    .formatted(checkpoint)));
  }

  private static String temporaryFolder(Workspace workspace) throws IOException {
    return Files.createTempDirectory(workspace.sql().scratchFolder(), "checkpoint")
        .toUri()
        .toString();
  }

  /**
   * Hands a query's changelog to a script's sink, batch by batch. A stream of replays ends; any
   * other runs on.
   */
  public static void deliver(
      Workspace workspace, Dataset<Row> table, Caller caller, ResultSink sink) throws IOException {
    Optional<StreamOptions.Until> until =
        Optional.of(StreamOptions.Until.END).filter(end -> StreamSources.ends(table));
    start(
        workspace,
        table,
        new StreamOptions(
            StreamSettings.of(OutputMode.CHANGELOG), until, Duration.ZERO, Optional.empty()),
        caller,
        (columns, resumes) -> (rows, stream, batch) -> deliver(rows, sink));
  }

  /** A printer may take only its first rows, so all are computed beforehand. */
  static void deliver(Dataset<Row> batch, ResultSink sink) {
    List<Row> rows = batch.collectAsList();
    if (!rows.isEmpty()) {
      ResultRows.deliver(batch.sparkSession().createDataFrame(rows, batch.schema()), sink);
    }
  }
}
