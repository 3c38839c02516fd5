package dev.weir.engine.jdbc;

import dev.weir.engine.access.Access;
import dev.weir.engine.catalyst.stream.StreamRun;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.jdbc.ColumnFit;
import dev.weir.engine.streams.BatchSink;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** {@code save ... as streamJDBC}: the user's own statements, run for each row. */
public final class StreamJdbcSink extends BatchSink {
  private static final String ROW_PREFIX = "statement-";
  private static final Option<Rendered> FOR_EACH_ROW =
      Option.text(
          ROW_PREFIX + 0,
          "A statement whose ? are bound to each row's columns. Those with higher numbers follow it.");
  private static final Option<Rendered> AT_START =
      Option.text(
          NativeStatement.DRIVER_PREFIX + 0,
          "A statement that runs once, when the stream starts. Those with higher numbers follow it.");

  @Override
  public String name() {
    return "streamJDBC";
  }

  @Override
  public String connectionFormat() {
    return "jdbc";
  }

  @Override
  public String description() {
    return "Runs statements in a database for each row, in one transaction for each batch.";
  }

  @Override
  public OptionSet options() {
    return Writing.OPTIONS
        .and(FOR_EACH_ROW, AT_START)
        .handingOn(List::of, ROW_PREFIX, NativeStatement.DRIVER_PREFIX);
  }

  @Override
  public Step save(Invocation invocation, Saving saving) {
    Login login = new Login(invocation);
    Writing.refusePartitions(saving);
    NativeStatement.series(invocation, NativeStatement.DRIVER_PREFIX);
    if (NativeStatement.series(invocation, ROW_PREFIX).isEmpty()) {
      invocation.required(FOR_EACH_ROW);
    }
    return login.authorizing(
        super.save(invocation, saving).needing(Access.Kind.RUN_IN_DATABASE, login.name()));
  }

  @Override
  protected void checkForBatch(Invocation invocation, Saving saving) {
    if (saving.mode() == SaveMode.Overwrite || saving.mode() == SaveMode.Ignore) {
      throw new ScriptException(
          invocation.path().position(), "the statements say what is written; use 'save append'");
    }
  }

  @Override
  protected void rehearse(Workspace workspace, Invocation invocation, Dataset<Row> columns) {
    fits(workspace, columns);
    new Login(invocation).rehearseStatements(workspace);
  }

  @Override
  protected StreamRun.BatchWriter open(
      Workspace workspace, Invocation invocation, Dataset<Row> columns) {
    RowStatements writer =
        new RowStatements(
            new Login(invocation).database(workspace),
            NativeStatement.series(invocation, ROW_PREFIX),
            fits(workspace, columns),
            Writing.of(invocation),
            invocation.path().text());
    writer.start(NativeStatement.series(invocation, NativeStatement.DRIVER_PREFIX));
    return writer;
  }

  private static List<ColumnFit> fits(Workspace workspace, Dataset<Row> columns) {
    return Stream.of(columns.schema().fields())
        .map(column -> ColumnFit.unchanged(column, workspace.sql().timeZone()))
        .toList();
  }
}
