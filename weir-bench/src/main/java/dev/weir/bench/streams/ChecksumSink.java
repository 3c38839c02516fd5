package dev.weir.bench.streams;

import dev.weir.engine.catalyst.stream.StreamRun;
import dev.weir.engine.core.DataSink;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.script.Progress;
import dev.weir.engine.streams.StreamOptions;
import dev.weir.engine.streams.StreamSaves;
import dev.weir.lang.options.OptionSet;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Weir's {@code save ... as checksum}, which reports each batch's checksum as a notice. */
public final class ChecksumSink implements DataSink {
  private static final String PREFIX = "checksum: ";

  /** Returns the listener for a script that saves here. Other notices go to standard error. */
  static Progress listener(Consumer<Checksum> eachBatch) {
    return new Progress() {
      @Override
      public void notice(int line, String message) {
        if (message.startsWith(PREFIX)) {
          eachBatch.accept(Checksum.parse(message.substring(PREFIX.length())));
        } else {
          System.err.println(message);
        }
      }
    };
  }

  @Override
  public String name() {
    return "checksum";
  }

  @Override
  public String description() {
    return "Hashes every row, and keeps none.";
  }

  @Override
  public OptionSet options() {
    return StreamOptions.ALL;
  }

  @Override
  public Step save(Invocation invocation, Saving saving) {
    StreamOptions options = StreamOptions.of(invocation);
    StreamRun.BatchWriter writer =
        (rows, stream, batch) -> invocation.caller().notice(PREFIX + SparkRows.checksum(rows));
    return Step.of(workspace -> {
      Dataset<Row> table = workspace.table(saving.table());
      if (table.isStreaming()) {
        StreamSaves.start(
            workspace, table, options, invocation.caller(), (columns, resumes) -> writer);
      } else {
        writer.write(table, "", 0);
      }
      return Optional.empty();
    });
  }
}
