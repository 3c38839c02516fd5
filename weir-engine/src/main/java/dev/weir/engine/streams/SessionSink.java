package dev.weir.engine.streams;

import dev.weir.engine.catalyst.stream.OutputMode;
import dev.weir.engine.catalyst.stream.StreamRun;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.results.TablePrinter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A sink that needs no checkpoint, since what it writes ends with the session. */
public abstract class SessionSink extends BatchSink {
  /** {@code save ... as memory}. */
  public static final class Memory extends SessionSink {
    @Override
    public String name() {
      return "memory";
    }

    @Override
    public String description() {
      return "Collects the rows as the table that the path names.";
    }

    @Override
    protected StreamRun.BatchWriter open(
        Workspace workspace, Invocation invocation, Dataset<Row> columns) {
      OutputMode mode = StreamOptions.of(invocation).mode();
      List<Row> collected = new ArrayList<>();
      Runnable publish =
          () ->
              workspace
                  .sql()
                  .defineTable(
                      invocation.path().text(),
                      workspace.spark().createDataFrame(collected, columns.schema().asNullable()));
      publish.run();
      return (rows, stream, batch) -> {
        List<Row> news = rows.collectAsList();
        if (mode == OutputMode.COMPLETE) {
          collected.clear();
        }
        collected.addAll(news);
        publish.run();
      };
    }
  }

  /** {@code save ... as console}. */
  public static final class Console extends SessionSink {
    @Override
    public String name() {
      return "console";
    }

    @Override
    public List<String> aliases() {
      return List.of("webConsole");
    }

    @Override
    public String description() {
      return "Prints each batch as a table, on standard error.";
    }

    @Override
    protected StreamRun.BatchWriter open(
        Workspace workspace, Invocation invocation, Dataset<Row> columns) {
      return (rows, stream, batch) -> {
        StringWriter table = new StringWriter();
        StreamSaves.deliver(rows, new TablePrinter(table));
        if (!table.toString().isEmpty()) {
          invocation.caller().notice("batch " + batch + "\n" + table.toString().stripTrailing());
        }
      };
    }
  }

  @Override
  public final OptionSet options() {
    return StreamOptions.ALL;
  }

  @Override
  protected final void rehearse(Workspace workspace, Invocation invocation, Dataset<Row> columns) {
    open(workspace, invocation, columns);
  }

  @Override
  protected final void checkForStream(Invocation invocation) {}
}
