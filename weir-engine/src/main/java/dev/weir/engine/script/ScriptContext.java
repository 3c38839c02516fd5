package dev.weir.engine.script;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.engine.access.Access;
import dev.weir.engine.access.DeniedException;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Host;
import dev.weir.engine.core.Job;
import dev.weir.engine.core.Result;
import dev.weir.engine.core.RunningStream;
import dev.weir.engine.core.StreamListener;
import dev.weir.engine.core.UserJars;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Locations;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Secrets;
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
import java.util.function.Consumer;

/** One run or check of a script. */
public final class ScriptContext {
  private final SessionContext session;
  private final Script script;
  private final Environment environment;
  private final Progress progress;
  private final Host host;
  private final Job job;
  private final Milestones milestones;
  private final Map<String, String> compileTimeValues = new HashMap<>();
  private final Set<String> undefinedTables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final IncludeReader includes = new IncludeReader(this);
  private final List<Consumer<UserJars>> headStarts = new ArrayList<>();
  private final List<Runnable> cleanUps = new ArrayList<>();
  private final List<StreamListener> listenersOfNextStream = new ArrayList<>();
  private final Cancellation cancellation = new Cancellation();
  private Optional<Result> lastResult = Optional.empty();
  private Optional<List<Need>> needs = Optional.empty();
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
            .orElseGet(
                () ->
                    new Job(
                        environment.owner(),
                        "script",
                        script.source().name(),
                        script.source().content(),
                        UUID.randomUUID().toString(),
                        Job.Steps.NONE,
                        Instant.now(),
                        Job.NO_TIMEOUT));
    this.progress = progress;
    this.session = session;
    this.script = script;
    this.environment = environment;
    this.connections = session.connections();
  }

  /** Reports every mistake that can be found without Spark. */
  public void check() {
    new Checker(this, Checker.Purpose.CHECK).walk().failIfWrong();
  }

  /** Checks the script, and returns what it reads, writes and runs, in order. */
  public List<Need> listAccess() {
    needs = Optional.of(new ArrayList<>());
    check();
    return needs.get().stream().distinct().toList();
  }

  /** Checks a script that one of this script's options holds. */
  void checkInside(ScriptContext nested) {
    nested.needs = needs;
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
      new Interpreter(environment, new Runner(this, workspace, sink, progress)).run(script);
    } finally {
      cancellation.scriptEnded();
      cleanUps.forEach(Runnable::run);
    }
  }

  private Workspace startSpark() {
    List<Consumer<UserJars>> offered = List.copyOf(headStarts);
    Thread aside =
        new Thread(() -> offered.forEach(work -> work.accept(session.jars())), "head-start");
    aside.setDaemon(true);
    aside.start();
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
      walkAside(new DryRunner(this, scratch, progress));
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

  /** Waits for the streams that a session's scripts left running, and throws the first failure. */
  public static void awaitStreams(Workspace workspace) {
    workspace.streams().awaitAll(Failures.in(workspace)::explain);
  }

  public List<StreamListener> listenersOfNextStream() {
    return listenersOfNextStream;
  }

  /** Throws the failure of a stream in the background, if one has failed since the last call. */
  public static void failIfStreamFailed(Workspace workspace) {
    workspace.streams().failIfAnyFailed(Failures.in(workspace)::explain);
  }

  public static Optional<RuntimeException> takeFailureOf(
      RunningStream stream, Workspace workspace) {
    return workspace.streams().takeFailureOf(stream, Failures.in(workspace)::explain);
  }

  void authorize(List<Access> wanted, Position place) {
    needs.ifPresent(
        all ->
            wanted.forEach(
                access ->
                    all.add(
                        new Need(
                            place.outermost().line(),
                            access.kind().words(),
                            environment.secrets().mask(access.name()),
                            true))));
    try {
      session.guard().require(wanted);
    } catch (DeniedException denial) {
      throw denial.at(place);
    }
  }

  /** A query is authorized by what it reads. */
  void authorize(Computation computation) {
    Rendered input = computation.input();
    if (computation.kind() == Computation.Kind.SHELL
        || computation.kind() == Computation.Kind.ENVIRONMENT) {
      Access.Kind kind =
          computation.kind() == Computation.Kind.SHELL
              ? Access.Kind.RUN_SHELL
              : Access.Kind.READ_ENVIRONMENT;
      if (input.isKnown() || (kind == Access.Kind.RUN_SHELL && needs.isEmpty())) {
        authorize(List.of(new Access(kind, input.withStandIns("?"))), input.position());
      } else {
        noteUnknown(kind.words(), input.withStandIns("?"), input.position());
      }
    }
  }

  /** The engine's own secrets, such as the key to a store, are like its environment. */
  void authorizeReading(String setting) {
    String value = session.engineSettings().get(setting);
    if (value != null
        && (Secrets.isSecretName(setting) || !environment.secrets().mask(value).equals(value))) {
      session.guard().require(List.of(new Access(Access.Kind.READ_ENVIRONMENT, setting)));
    }
  }

  /** Notes something whose name only a run can tell. */
  void noteUnknown(String action, String written, Position place) {
    needs.ifPresent(
        all ->
            all.add(
                new Need(
                    place.outermost().line(), action, environment.secrets().mask(written), false)));
  }

  /** Tells whether anyone cares what its SQL reads and writes. */
  boolean examinesSql() {
    return needs.isPresent() || session.guard().restricts();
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
    return new Job(
        job.owner(),
        job.type(),
        job.name(),
        environment.secrets().mask(job.content()),
        job.id(),
        milestones.latest(),
        job.started(),
        job.timeoutMillis());
  }
}
