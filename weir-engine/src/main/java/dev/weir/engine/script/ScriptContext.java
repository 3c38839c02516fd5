package dev.weir.engine.script;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Result;
import dev.weir.engine.core.StreamListener;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Locations;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.results.ResultSink;
import dev.weir.lang.run.Backend;
import dev.weir.lang.run.Computation;
import dev.weir.lang.run.Environment;
import dev.weir.lang.run.Interpreter;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** One run or check of a script. */
public final class ScriptContext {
  private final SessionContext session;
  private final Script script;
  private final Environment environment;
  private final Progress progress;
  private final String id = UUID.randomUUID().toString();
  private final Instant started = Instant.now();
  private final Map<String, String> compileTimeValues = new HashMap<>();
  private final Set<String> undefinedTables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final IncludeReader includes = new IncludeReader(this);
  private final List<Runnable> cleanUps = new ArrayList<>();
  private final List<StreamListener> listenersOfNextStream = new ArrayList<>();
  private final Cancellation cancellation = new Cancellation();
  private Optional<Result> lastResult = Optional.empty();
  private long saves;
  private Connections connections;

  public ScriptContext(
      SessionContext session, Script script, Environment environment, Progress progress) {
    this.progress = progress;
    this.session = session;
    this.script = script;
    this.environment = environment;
    this.connections = session.connections();
  }

  /** Reports every mistake that can be found without Spark. */
  public void check() {
    new Checker(this, Checker.Purpose.CHECK).check();
  }

  /** Checks the script, then runs it and hands its last statement's result to the sink. */
  public void run(ResultSink sink) {
    progress.scriptStarted(cancellation);
    try {
      prepare();
      Workspace workspace = session.workspace().get();
      cancellation.whenCancelled(() -> workspace.sql().cancel(id));
      new Interpreter(environment, new Runner(this, workspace, sink, progress)).run(script);
    } finally {
      cancellation.scriptEnded();
      cleanUps.forEach(Runnable::run);
    }
  }

  /**
   * Compiles the functions and resolves the queries in a copy of the session, and writes nothing.
   */
  public void dryRun() {
    prepare();
    try (Workspace scratch = session.workspace().get().scratchCopy()) {
      walkAside(new DryRunner(this, scratch, progress));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Compile-time queries run only once the script is known to be well formed. */
  private void prepare() {
    if (new Checker(this, Checker.Purpose.BEFORE_RUN).check().metCompileTimeQuery()) {
      new Checker(this, Checker.Purpose.COMPILE_TIME_QUERIES).check();
    }
  }

  /** Waits for the streams that a session's scripts left running, and throws the first failure. */
  public static void awaitStreams(Workspace workspace) {
    workspace.streams().awaitAll(Failures.in(workspace)::explain);
  }

  List<StreamListener> listenersOfNextStream() {
    return listenersOfNextStream;
  }

  /** Throws the failure of a stream in the background, if one has failed since the last call. */
  public static void failIfStreamFailed(Workspace workspace) {
    workspace.streams().failIfAnyFailed(Failures.in(workspace)::explain);
  }

  void authorize(List<Access> wanted, Position place) {
    List<Diagnostic> denials =
        session.authorizer().denied(environment.owner(), wanted).stream()
            .map(
                access ->
                    new Diagnostic(
                        place, "user '%s' may not %s".formatted(environment.owner(), access)))
            .toList();
    if (!denials.isEmpty()) {
      throw new ScriptException(denials, new SecurityException("denied"));
    }
  }

  void authorize(Computation computation) {
    Access.Kind kind =
        switch (computation.kind()) {
          case QUERY, COMPILE_TIME_QUERY -> Access.Kind.RUN_SQL;
          case SHELL -> Access.Kind.RUN_SHELL;
          case ENVIRONMENT -> Access.Kind.READ_ENVIRONMENT;
        };
    authorize(
        List.of(new Access(kind, computation.input().text())), computation.input().position());
  }

  /** Notes a table that a dry run could not make, so that its uses are not taken for mistakes. */
  void leaveUndefined(String table) {
    undefinedTables.add(table);
  }

  boolean wasLeftUndefined(String table) {
    return undefinedTables.contains(table);
  }

  /** Holds the values of compile-time queries, by place and text. */
  Map<String, String> compileTimeValues() {
    return compileTimeValues;
  }

  static String keyOf(Rendered query) {
    return query.position() + " " + query.position().callSites() + " " + query.text();
  }

  Cancellation cancellation() {
    return cancellation;
  }

  Connections connections() {
    return connections;
  }

  /** Walks the script in a way that leaves no variable and no connection behind. */
  void walkAside(Backend backend) {
    connections = session.connections().copy();
    try {
      new Interpreter(environment.scratchCopy(), backend).run(script);
    } finally {
      connections = session.connections();
    }
  }

  IncludeReader includes() {
    return includes;
  }

  Optional<Result> lastResult() {
    return lastResult;
  }

  void setLastResult(Optional<Result> result) {
    lastResult = result;
  }

  /** Returns the number of a save that has just run, counted from 1. */
  long countSave() {
    return ++saves;
  }

  void whenEnded(Runnable cleanUp) {
    cleanUps.add(cleanUp);
  }

  SessionContext session() {
    return session;
  }

  Catalog catalog() {
    return session.catalog();
  }

  Locations locations() {
    return session.locations();
  }

  public Script script() {
    return script;
  }

  Environment environment() {
    return environment;
  }

  Progress progress() {
    return progress;
  }

  String id() {
    return id;
  }

  Instant started() {
    return started;
  }
}
