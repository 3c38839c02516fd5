package dev.weir.engine;

import dev.weir.engine.completion.Completion;
import dev.weir.engine.completion.Suggestion;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Locations;
import dev.weir.engine.functions.Instances;
import dev.weir.engine.script.Connections;
import dev.weir.engine.script.JavaCall;
import dev.weir.engine.script.NoResult;
import dev.weir.engine.script.ScriptContext;
import dev.weir.engine.script.SessionContext;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.results.ResultSink;
import dev.weir.lang.run.Environment;
import dev.weir.lang.run.Scope;
import dev.weir.lang.run.ScriptClock;
import dev.weir.lang.run.VariableStore;
import dev.weir.lang.run.Variables;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.template.Text;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * One user's tables, functions, settings and session variables. Scripts may run in it side by side.
 * A script's mistakes are thrown as {@link ScriptException}.
 */
public final class Session implements Closeable {
  private final Engine engine;
  private final String owner;
  private final SessionContext context;
  private final VariableStore variables = new VariableStore();
  private @Nullable Workspace workspace;
  private @Nullable Variables kept;

  Session(Engine engine, String owner, Locations locations) {
    this.engine = engine;
    this.owner = owner;
    this.context =
        new SessionContext(
            engine.catalog(),
            engine.config().authorizer(),
            locations,
            () -> workspace(locations),
            new ConcurrentHashMap<>(engine.config().settings()),
            new Connections());
  }

  /**
   * Checks syntax, variables, options and permissions. It runs nothing and does not start Spark.
   */
  public void check(Request request) {
    contextOf(request).check();
  }

  /**
   * Compiles the functions and resolves the queries. It writes nothing and leaves the session as it
   * was.
   */
  public void dryRun(Request request) {
    contextOf(request).dryRun();
  }

  /** Runs a script, and hands the result of its last statement, if that has one, to the sink. */
  public void run(Request request, ResultSink sink) {
    ScriptContext script = contextOf(request);
    engine.expect(script.script());
    script.run(sink);
  }

  /**
   * Runs a script for its effects. Its tables and functions stay in the session, and a query that
   * it ends with is only defined.
   */
  public void run(String script) {
    run(Request.of("script", script), new NoResult());
  }

  /**
   * Makes an object a SQL function, replacing any of that name. Each task gets its own copy of the
   * object as it is now, so it must be serializable.
   *
   * @param function an instance of one of Flink's or Spark's function classes
   */
  public void register(String name, Object function) {
    JavaCall call = new JavaCall(context, "register", name);
    call.run(workspace -> Instances.register(call.name(), function).action().run(workspace));
  }

  /** Returns a table as it is defined now. That of a stream is read with {@link #subscribe}. */
  public Dataset<Row> table(String name) {
    JavaCall call = new JavaCall(context, "table", name);
    return call.run(workspace -> workspace.table(call.name()));
  }

  /**
   * Hands every change of a table to the listener, one at a time and in order for each key. A batch
   * table or a replay is delivered whole before this returns. Any other stream runs on in the
   * background, with no lasting checkpoint, until the subscription or the session is closed.
   */
  public Subscription subscribe(String table, Consumer<Change> listener) {
    return Subscription.start(new JavaCall(context, "subscribe", table), listener);
  }

  /**
   * Waits until every stream that was left running has stopped. The first to fail ends the wait.
   */
  public void awaitStreams() {
    ScriptContext.awaitStreams(context.workspace().get());
  }

  /** Throws the failure of a stream in the background, if one has failed since the last call. */
  public void failIfStreamFailed() {
    ScriptContext.failIfStreamFailed(context.workspace().get());
  }

  /** From now on each script continues the one before it, and so sees all of its variables. */
  public synchronized void keepVariables() {
    kept = nextVariables();
  }

  /** Returns the words that fit at a place in a script that is being typed. */
  public List<Suggestion> complete(String script, int cursor) {
    return new Completion(
            engine.catalog(), context.workspace().get(), nextVariables().names().toList())
        .at(script, cursor);
  }

  private synchronized Variables nextVariables() {
    if (kept == null) {
      return new Variables(variables, engine.applicationVariables());
    }
    kept = kept.continued();
    return kept;
  }

  private ScriptContext contextOf(Request request) {
    Variables own = nextVariables();
    request.variables().forEach((name, value) -> own.set(name, Text.ofData(value), Scope.REQUEST));
    request.variables().forEach(engine.secrets()::addIfNamedLikeOne);
    ScriptClock clock = request.clock().orElseGet(() -> ScriptClock.at(Instant.now()));
    return new ScriptContext(
        context,
        Script.parse(request.source()),
        new Environment(own, clock, owner, context.locations().home(), engine.secrets()),
        request.progress());
  }

  private synchronized Workspace workspace(Locations locations) {
    if (workspace == null) {
      workspace = engine.newWorkspace(locations);
    }
    return workspace;
  }

  @Override
  public synchronized void close() throws IOException {
    if (workspace != null) {
      workspace.close();
    }
  }
}
