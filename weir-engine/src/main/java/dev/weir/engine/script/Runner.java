package dev.weir.engine.script;

import dev.weir.engine.catalyst.SparkActivity;
import dev.weir.engine.catalyst.results.ResultRows;
import dev.weir.engine.catalyst.stream.StreamSources;
import dev.weir.engine.core.RunningStream;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.streams.StreamSaves;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.results.ResultSink;
import dev.weir.lang.run.Turn;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Runs a script. */
final class Runner extends SessionBackend {
  private static final long PATIENCE_SECONDS = 30;

  /** Spark waits for ever, and the driver does not hear of executors that fail as they start. */
  private static final String NO_EXECUTOR =
      "still waiting for an executor: the cluster has no room for one, or they fail as they start, as"
          + " on Java 25; the workers' logs tell which";

  private final ResultSink sink;
  private final Optional<Keeping> keeping;

  Runner(ScriptContext script, Workspace workspace, ResultSink sink) {
    super(script, workspace);
    this.sink = sink;
    this.keeping = script.host().keeper().map(keeper -> new Keeping(script, workspace, keeper));
  }

  @Override
  public void step(Statement statement, Runnable work) {
    if (statement instanceof Statement.SetVariable set
        && set.options().isEmpty()
        && set.name().text().startsWith("spark.")) {
      progress.notice(
          set.span().position(),
          "this sets only a variable; add where type=\"conf\" to change Spark's setting");
    }
    refuseIfCancelled(statement);
    SparkActivity activity = workspace.sql().activity();
    if (!activity.isAlive()) {
      throw new ScriptException(
          statement.span().position(),
          "Spark has stopped, as it does when it runs out of memory or loses its cluster",
          "start Weir again");
    }
    AtomicBoolean isOver = new AtomicBoolean();
    if (activity.lacksExecutors()) {
      CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS)
          .execute(() -> {
            if (!isOver.get() && activity.lacksExecutors()) {
              progress.notice(statement.span().position(), NO_EXECUTOR);
            }
          });
    }
    try {
      super.step(statement, work);
    } finally {
      isOver.set(true);
    }
  }

  /** However the statement noticed that it was cancelled, that is the cause. */
  @Override
  void failed(Statement statement, Throwable failure) {
    if (!(failure instanceof ScriptException)) {
      refuseIfCancelled(statement);
    }
    super.failed(statement, failure);
  }

  private void refuseIfCancelled(Statement statement) {
    if (script.cancellation().isCancelled()) {
      throw new ScriptException(statement.span().position(), "the script was cancelled");
    }
  }

  @Override
  public Optional<Included> include(Statement.Include statement, Renderer renderer) {
    IncludeReader reader = script.includes();
    return Optional.of(
        reader.read(
            reader.find(statement, renderer).orElseThrow(), statement, workspace.sql()::hadoop));
  }

  @Override
  public void execute(Statement statement, Turn turn) {
    StatementCaller caller = callerOf(statement, turn);
    progress.statementStarted(
        statement.span().position().outermost().line(),
        script.milestones().start(statement, turn.isLast(), script.environment().secrets()));
    Step step = Steps.prepare(statement, script, caller).orElseThrow();
    Supplier<Optional<Dataset<Row>>> work = () -> perform(step.action(), step.table());
    Optional<Dataset<Row>> result =
        keeping.isPresent() ? keeping.get().around(statement, step, caller, work) : work.get();
    if (turn.isLast() && !(sink instanceof NoResult)) {
      result.ifPresent(table -> deliver(table, caller));
    }
  }

  @Override
  public void share(Rendered name, Text value) {
    super.share(name, value);
    script.host().keeper().ifPresent(keeper -> keeper.keepVariable(name.text(), value));
  }

  /** A run knows every value. If it did not, it would go on to run every branch. */
  @Override
  public void speculate(Statement.Branch branch, Runnable walk) {
    throw new IllegalStateException("the condition at " + branch.span().position() + " is unknown");
  }

  private void deliver(Dataset<Row> table, StatementCaller caller) {
    try {
      if (table.isStreaming()) {
        if (sink.followsStreams() || StreamSources.ends(table)) {
          StreamSaves.deliver(workspace, table, caller, sink);
          caller.stream().filter(RunningStream::isRunning).ifPresent(progress::resultFollows);
        } else {
          throw new ScriptException(
              caller.statement().position(),
              "this table is a stream, whose rows never end",
              "it is defined all the same; to see its rows, use: save append TABLE as memory.`NAME`");
        }
      } else {
        ResultRows.deliver(table, sink);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void configure(Rendered key, Rendered value) {
    super.configure(key, value);
    script.session().settings().put(key.text(), value.text());
  }
}
