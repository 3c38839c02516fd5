package dev.weir.engine;

import com.google.common.collect.Maps;
import dev.weir.engine.completion.Completion;
import dev.weir.engine.completion.Suggestion;
import dev.weir.engine.core.Host;
import dev.weir.engine.core.Recipe;
import dev.weir.engine.core.RunningStream;
import dev.weir.engine.core.StreamListener;
import dev.weir.engine.functions.Instances;
import dev.weir.engine.script.JavaCall;
import dev.weir.engine.script.Need;
import dev.weir.engine.script.NoResult;
import dev.weir.engine.script.Progress;
import dev.weir.engine.script.ScriptContext;
import dev.weir.engine.script.SessionContext;
import dev.weir.engine.script.StreamFailures;
import dev.weir.engine.serving.Prediction;
import dev.weir.engine.serving.Predictions;
import dev.weir.engine.transfers.Export;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.results.ResultSink;
import dev.weir.lang.run.Environment;
import dev.weir.lang.run.Scope;
import dev.weir.lang.run.ScriptClock;
import dev.weir.lang.run.VariableStore;
import dev.weir.lang.run.Variables;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.Source;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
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
  private final LazyWorkspace workspace;
  private final SessionContext context;
  private final VariableStore variables;
  private final Secrets secrets;
  private final Predictions predictions;

  /** The latest script's variables, if each script continues the one before it. */
  private @Nullable Variables kept;

  Session(
      Engine engine,
      LazyWorkspace workspace,
      SessionContext context,
      VariableStore variables,
      Secrets secrets) {
    this.engine = engine;
    this.workspace = workspace;
    this.context = context;
    this.variables = variables;
    this.secrets = secrets;
    this.predictions = new Predictions(context);
  }

  /** Returns a session that starts like this one, and whose changes stay its own. */
  public Session copy() {
    LazyWorkspace copy = new LazyWorkspace(() -> workspace.get().scratchCopy());
    copy.get();
    return new Session(
        engine, copy, context.copyOn(copy::get, copy::ifStarted), variables.copy(), secrets);
  }

  /**
   * Returns this same session, as one in which each script sees all variables of those before it.
   */
  public Session conversation() {
    Session view = new Session(engine, workspace, context, variables, secrets);
    view.kept = nextVariables();
    return view;
  }

  /**
   * Checks syntax, variables, options and permissions. It runs nothing and does not start Spark.
   */
  public void check(Request request) {
    contextOf(request).check();
  }

  /** Checks a script in the same way, and lists what it reads, writes and runs. */
  public List<Need> listAccess(Request request) {
    return contextOf(request).listAccess();
  }

  /** Returns each statement's parts, by the names that Byzer gives them. It runs nothing. */
  public List<Map<String, Object>> analyze(Request request) {
    return contextOf(request).analyze();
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
    engine.expect(script.script(), context.locations());
    script.run(sink);
  }

  /**
   * Runs a script for its effects. Its tables and functions stay in the session, and a query that
   * it ends with is only defined.
   */
  public void run(String script) {
    run(Request.of("script", script), new NoResult());
  }

  /** Starts a stream, or shares a function, again. The session should be a new one. */
  public void follow(Recipe recipe, Progress progress, Host host) {
    recipe.secrets().forEach(secrets::add);
    List<StreamListener> listeners = new ArrayList<>();
    for (Recipe.Line line : recipe.lines()) {
      context.prepareFor(line);
      Variables own = nextVariables();
      line.variables().read().forEach((name, value) -> own.set(name, value, Scope.REQUEST));
      Optional<ScriptClock> clock =
          Optional.of(ScriptClock.at(Instant.ofEpochMilli(line.epochMilli())));
      ScriptContext script =
          contextOf(
              new Request(
                  new Source("stored statement", line.text()), Map.of(), clock, progress, host),
              own);
      script.listenersOfNextStream().addAll(listeners);
      script.run(new NoResult());
      listeners = script.listenersOfNextStream();
    }
  }

  /**
   * Makes an object a SQL function, replacing any of that name. Each task gets its own copy of the
   * object as it is now, so it must be serializable.
   *
   * @param function an instance of one of Flink's or Spark's function classes
   */
  public void register(String name, Object function) {
    JavaCall call = new JavaCall(context, "register", name);
    call.run(open -> Instances.register(call.name(), function).action().run(open));
  }

  /** Returns a table as it is defined now. That of a stream is read with {@link #subscribe}. */
  public Dataset<Row> table(String name) {
    JavaCall call = new JavaCall(context, "table", name);
    return call.run(open -> open.table(call.name()));
  }

  /** Applies the session's functions to values, and returns a row of JSON for each. */
  public List<String> predict(Prediction prediction) {
    return predictions.of(prediction);
  }

  /** Finds the files at some paths, if the user may read them. */
  public Export export(List<String> paths) {
    JavaCall call = JavaCall.on(context, "paths", String.join(",", paths));
    return call.run(
        open -> new Export(paths.stream().map(call::text).toList(), context.locations(), open));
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
    new StreamFailures(workspace.get()).awaitAll();
  }

  /** Throws the failure of a stream in the background, if one has failed since the last call. */
  public void failIfStreamFailed() {
    workspace.ifStarted().map(StreamFailures::new).ifPresent(StreamFailures::throwIfAny);
  }

  /** Returns why a stream in the background has failed, if it has. That is then thrown nowhere. */
  public Optional<RuntimeException> takeFailureOf(RunningStream stream) {
    return workspace.ifStarted().flatMap(open -> new StreamFailures(open).take(stream));
  }

  /**
   * Defines a connection whose login the session's scripts can use, but neither read nor send to
   * another address. One of the options is its {@code format}.
   */
  public void connect(String name, Map<String, String> options) {
    Map<String, String> values = new HashMap<>();
    StringJoiner clauses = new StringJoiner(" and ");
    Maps.filterKeys(options, key -> !key.equals("format"))
        .forEach((key, value) -> {
          clauses.add("`%s`=\"${v%d}\"".formatted(key, values.size()));
          values.put("v" + values.size(), value);
        });
    String statement = "connect %s where %s as %s;".formatted(options.get("format"), clauses, name);
    run(
        new Request(
            new Source("connection " + name, statement), values, Optional.empty(), Progress.SILENT),
        new NoResult());
    context.connections().seal(name);
  }

  /** Returns the streams that are running, oldest first. */
  public List<RunningStream> streams() {
    return workspace.ifStarted().map(open -> open.streams().running()).orElse(List.of());
  }

  public Contents contents() {
    engine.applicationVariables().addSecretsTo(secrets);
    return Contents.of(workspace.get(), variables, engine.applicationVariables(), secrets);
  }

  /** Returns the values that must be masked in whatever this session's user is shown. */
  public Secrets secrets() {
    return secrets;
  }

  /** Returns the words that fit at a place in a script that is being typed. */
  public List<Suggestion> complete(String script, int cursor) {
    Variables known = kept == null ? nextVariables() : kept;
    return new Completion(engine.catalog(), workspace.get(), known.names().toList())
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
    return contextOf(request, nextVariables());
  }

  private ScriptContext contextOf(Request request, Variables own) {
    request.variables().forEach((name, value) -> own.set(name, Text.ofData(value), Scope.REQUEST));
    request.variables().forEach(secrets::addIfNamedLikeOne);
    engine.applicationVariables().addSecretsTo(secrets);
    ScriptClock clock = request.clock().orElseGet(() -> ScriptClock.at(Instant.now()));
    return new ScriptContext(
        context,
        Script.parse(request.source()),
        new Environment(own, clock, context.guard().user(), context.locations().home(), secrets),
        request.progress(),
        request.host());
  }

  @Override
  public void close() throws IOException {
    workspace.close();
  }
}
