package dev.weir.engine.script;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Host;
import dev.weir.engine.core.Job;
import dev.weir.engine.core.Result;
import dev.weir.engine.core.StreamListener;
import dev.weir.engine.core.UserJars;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Locations;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.results.ResultSink;
import dev.weir.lang.run.Backend;
import dev.weir.lang.run.Environment;
import dev.weir.lang.run.Interpreter;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One run or check of a script. */
public final class ScriptContext {
  private final SessionContext session;
  private final Script script;
  private final Environment environment;
  private final Progress progress;
  private final Host host;
  private final Job job;
  private final Milestones milestones;
  private final Permissions permissions;
  private final Map<String, String> compileTimeValues = new HashMap<>();
  private final Set<String> undefinedTables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final IncludeReader includes = new IncludeReader(this);
  private final List<Consumer<UserJars>> headStarts = new ArrayList<>();
  private final List<Runnable> cleanUps = new ArrayList<>();
  private final List<StreamListener> listenersOfNextStream = new ArrayList<>();
  private final Cancellation cancellation = new Cancellation();
  private Optional<Result> lastResult = Optional.empty();
  private Connections connections;

  public ScriptContext(
      SessionContext session,
      Script script,
      Environment environment,
      Progress progress,
      Host host) {
    this.host = host;
    this.milestones = new Milestones(script);
    this.job =
        host.job()
            .orElseGet(() ->
                Job.starting(
                    environment.owner(),
                    "script",
                    script.source().name(),
                    script.source().content(),
                    UUID.randomUUID().toString()));
    this.progress = progress;
    this.session = session;
    this.script = script;
    this.environment = environment;
    this.permissions = new Permissions(session, environment.secrets());
    this.connections = session.connections();
  }

  /** Reports every mistake that can be found without Spark. */
  public void check() {
    new Checker(this, Checker.Purpose.CHECK).walk().failIfWrong();
  }

  /** Checks the script, and returns what it reads, writes and runs, in order. */
  public List<Need> listAccess() {
    return permissions.listDuring(this::check);
  }

  /** Checks a script that one of this script's options holds. */
  void checkInside(ScriptContext nested) {
    nested.permissions.listWith(permissions);
    nested.check();
  }

  public List<Map<String, Object>> analyze() {
    if (!script.syntaxErrors().isEmpty()) {
      throw new ScriptException(script.syntaxErrors(), null);
    }
    Analyzer analyzer = new Analyzer(this);
    walkAside(analyzer);
    return analyzer.statements();
  }

  /** Checks the script, then runs it and hands its last statement's result to the sink. */
  public void run(ResultSink sink) {
    progress.scriptStarted(cancellation);
    try {
      prepare();
      progress.scriptChecked();
      Workspace workspace =
          session.started().get().isEmpty() ? startSpark() : session.workspace().get();
      cancellation.whenCancelled(() -> workspace.sql().cancel(id()));
      cancellation.scriptStarted();
      new Interpreter(environment, new Runner(this, workspace, sink)).run(script);
    } finally {
      cancellation.scriptEnded();
      cleanUps.forEach(Runnable::run);
    }
  }

  private Workspace startSpark() {
    List<Consumer<UserJars>> offered = List.copyOf(headStarts);
    Thread aside =
        Thread.ofPlatform()
            .daemon()
            .name("head-start")
            .start(() -> offered.forEach(work -> work.accept(session.jars())));
    Workspace workspace = session.workspace().get();
    Uninterruptibles.joinUninterruptibly(aside);
    return workspace;
  }

  void whileSparkStarts(Consumer<UserJars> work) {
    headStarts.add(work);
  }

  /**
   * Compiles the functions and resolves the queries in a copy of the session, and writes nothing.
   */
  public void dryRun() {
    prepare();
    try (Workspace scratch = session.workspace().get().scratchCopy()) {
      walkAside(new DryRunner(this, scratch));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Compile-time queries run only once the script is known to be well formed. */
  private void prepare() {
    Checker first = new Checker(this, Checker.Purpose.BEFORE_RUN).walk();
    if (first.metCompileTimeQuery() && first.foundOnlyDenials()) {
      // Their values may name more that is denied, and the user is told of all at once.
      new Checker(
              this,
              first.foundNothing()
                  ? Checker.Purpose.COMPILE_TIME_QUERIES
                  : Checker.Purpose.MORE_DENIALS)
          .walk()
          .failIfWrong();
    }
    first.failIfWrong();
  }

  public List<StreamListener> listenersOfNextStream() {
    return listenersOfNextStream;
  }

  Permissions permissions() {
    return permissions;
  }

  /** Notes a table that a dry run could not make, so that its uses are not taken for mistakes. */
  void leaveUndefined(String table) {
    undefinedTables.add(table);
  }

  boolean wasLeftUndefined(String table) {
    return undefinedTables.contains(table);
  }

  /** Computes a compile-time query once for its place and text, whichever walk comes first. */
  String compileTimeValue(Rendered query, Supplier<String> compute) {
    String key = query.position() + " " + query.position().callSites() + " " + query.text();
    return compileTimeValues.computeIfAbsent(key, first -> compute.get());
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

  Milestones milestones() {
    return milestones;
  }

  Host host() {
    return host;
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
    return job.id();
  }

  /** Returns the script as a job, as far as it has come. */
  Job job() {
    return job.shownAt(milestones.latest(), environment.secrets());
  }
}
