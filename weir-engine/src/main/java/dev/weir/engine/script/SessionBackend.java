package dev.weir.engine.script;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.Job;
import dev.weir.engine.core.Result;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.Scala;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.run.Backend;
import dev.weir.lang.run.Computation;
import dev.weir.lang.run.Turn;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * What running and dry-running share: both work in a live session, and stop at the first mistake.
 */
abstract class SessionBackend implements Backend {
  final ScriptContext script;
  final Workspace workspace;
  final Progress progress;
  private Optional<String> pool;

  SessionBackend(ScriptContext script, Workspace workspace) {
    this.script = script;
    this.workspace = workspace;
    this.progress = script.progress();
    // Where Spark schedules fairly, it does so between the users of a server.
    this.pool = script.host().job().map(Job::owner);
  }

  @Override
  public final void timed(Statement statement, Runnable work) {
    long start = System.nanoTime();
    work.run();
    Position place = statement.span().position();
    if (place.callSites().isEmpty()) {
      progress.statementEnded(place.line(), Duration.ofNanos(System.nanoTime() - start));
    }
  }

  @Override
  public void step(Statement statement, Runnable work) {
    try {
      workspace
          .sql()
          .within(
              script.id(),
              script.environment().clock().now(timeZone()),
              pool,
              () -> {
                work.run();
                return statement;
              });
    } catch (Exception | StackOverflowError | OutOfMemoryError | LinkageError failure) {
      failed(statement, failure);
    }
  }

  void failed(Statement statement, Throwable failure) {
    throw Failures.in(workspace).explain(failure, statement.span());
  }

  final StatementCaller callerOf(Statement statement, Turn turn) {
    // Spark parses the SQL when the step runs.
    return new StatementCaller(
        script, statement, turn, sql -> {}, workspace.sql()::settings, workspace.sql().tables());
  }

  /** Runs an action, and gives its result the step's table name. */
  final Optional<Dataset<Row>> perform(Step.Action action, Optional<Rendered> table) {
    try {
      Optional<Dataset<Row>> result = action.run(workspace);
      table.ifPresent(name ->
          workspace
              .sql()
              .defineTable(
                  name.text(),
                  result.orElseThrow(() ->
                      new ScriptException(name.position(), "only a query's result can be named"))));
      script.setLastResult(result.map(rows -> new Result(rows, table.map(Rendered::text))));
      return result;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public Optional<String> compute(Computation computation) {
    Rendered input = computation.input();
    script.permissions().require(computation);
    return Optional.of(
        switch (computation.kind()) {
          case QUERY -> Computations.firstValue(workspace, input);
          case COMPILE_TIME_QUERY ->
              script.compileTimeValue(input, () -> Computations.firstValue(workspace, input));
          case SHELL -> Computations.commandOutput(input, script.cancellation());
          case ENVIRONMENT -> Computations.environmentVariable(input);
        });
  }

  @Override
  public final void clearResult() {
    script.setLastResult(Optional.empty());
  }

  @Override
  public final boolean isCommand(String name) {
    return script.catalog().commands().reserves(name);
  }

  @Override
  public Optional<List<Cell>> onlyRow(Rendered query) {

    return Optional.of(Computations.onlyRow(workspace, query));
  }

  @Override
  public void share(Rendered name, Text value) {
    script.permissions().require(Access.Kind.SHARE, name);
  }

  @Override
  public void configure(Rendered key, Rendered value) {
    script.permissions().require(Access.Kind.CHANGE_SETTING, key);
    Settings.check(key, value);
    Settings.refuseMisspelt(key);
    Settings.apply(workspace, key.text(), value.text());
    if (key.text().equals(Settings.POOL)) {
      pool = Optional.of(value.text());
    }
  }

  @Override
  public final Optional<Text> setting(String key) {
    script.permissions().requireToRead(key);
    return Scala.optional(workspace.spark().conf().getOption(key)).map(Text::ofData);
  }

  @Override
  public final ZoneId timeZone() {
    return workspace.sql().timeZone();
  }
}
