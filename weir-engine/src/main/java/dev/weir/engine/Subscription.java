package dev.weir.engine;

import com.google.common.collect.Comparators;
import dev.weir.engine.catalyst.stream.OutputMode;
import dev.weir.engine.catalyst.stream.StreamRun;
import dev.weir.engine.catalyst.stream.StreamSettings;
import dev.weir.engine.catalyst.stream.StreamSources;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.script.JavaCall;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A listener's hold on a table's changelog, from {@link Session#subscribe}. */
public final class Subscription implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Subscription.class);

  private final JavaCall call;
  private final Consumer<Change> listener;
  private volatile @Nullable StreamRun stream;
  private volatile @Nullable Path checkpoint;

  private Subscription(JavaCall call, Consumer<Change> listener) {
    this.call = call;
    this.listener = listener;
  }

  static Subscription start(JavaCall call, Consumer<Change> listener) {
    return call.run(workspace -> new Subscription(call, listener).startIn(workspace));
  }

  private Subscription startIn(Workspace workspace) throws IOException {
    Dataset<Row> table = workspace.table(call.name());
    if (!table.isStreaming()) {
      table
          .toLocalIterator()
          .forEachRemaining(row -> listener.accept(new Change(Change.Kind.INSERT, 0, row)));
      return this;
    }
    boolean runsOn = false;
    try {
      StreamRun run =
          new StreamRun(workspace.sql(), table, StreamSettings.of(OutputMode.CHANGELOG), LOG::warn);
      stream = run;
      Path folder = Files.createTempDirectory(workspace.sql().scratchFolder(), "checkpoint");
      checkpoint = folder;
      run.open(folder.toUri().toString(), () -> {});
      StreamRun.BatchWriter writer = (rows, id, batch) -> deliver(rows, table, batch);
      if (StreamSources.ends(table)) {
        run.runToEnd(writer);
      } else {
        run.runInBackground(writer, Duration.ZERO);
        workspace.closeLater(this);
        runsOn = true;
      }
      return this;
    } finally {
      if (!runsOn) {
        close();
      }
    }
  }

  private void deliver(Dataset<Row> changes, Dataset<Row> table, long batch) {
    // By position, since the table's names may repeat, or be those of the two leading columns.
    String[] names =
        IntStream.range(0, changes.columns().length)
            .mapToObj(index -> "c" + index)
            .toArray(String[]::new);
    String[] own = table.columns();
    Column row =
        functions.struct(
            IntStream.range(0, own.length)
                .mapToObj(index -> functions.col(names[index + 2]).as(own[index]))
                .toArray(Column[]::new));
    for (Row change : changes.toDF(names).select(functions.col(names[0]), row).collectAsList()) {
      listener.accept(new Change(Change.Kind.of(change.getString(0)), batch, change.getStruct(1)));
    }
  }

  /**
   * Waits until the stream has stopped. If it or the listener failed, that is thrown as a {@link
   * dev.weir.lang.errors.ScriptException}.
   */
  public void await() {
    while (!await(Duration.ofDays(1))) {
      // It may run for ever.
    }
  }

  /** Waits up to this long, and tells whether the stream has stopped. */
  public boolean await(Duration patience) {
    StreamRun run = stream;
    try {
      return run == null || run.hasStoppedWithin(Comparators.max(patience, Duration.ofMillis(1)));
    } catch (RuntimeException failure) {
      throw call.explain(failure);
    }
  }

  /** Stops the stream, and drops its state. Any thread but the listener's may call this. */
  @Override
  public synchronized void close() throws IOException {
    try (StreamRun run = stream) {
      stream = null;
    } finally {
      if (checkpoint != null) {
        FileUtils.deleteQuietly(checkpoint.toFile());
      }
    }
  }
}
