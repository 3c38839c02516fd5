package dev.weir.engine.script;

import dev.weir.engine.catalyst.guard.TableScope;
import dev.weir.engine.core.Assertion;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Host;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Job;
import dev.weir.engine.core.NestedScript;
import dev.weir.engine.core.Result;
import dev.weir.engine.core.RunningStream;
import dev.weir.engine.core.StreamListener;
import dev.weir.engine.core.UserJars;
import dev.weir.engine.files.Locations;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.run.Turn;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Span;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One statement of a script, as the formats see it. */
final class StatementCaller implements Caller {
  static final String STREAM_NAME = "streamName";

  private final ScriptContext context;
  private final Statement statement;
  private final Turn turn;
  private final Consumer<Rendered> sqlCheck;
  private final Supplier<Map<String, String>> settings;
  private final TableScope tables;
  private Optional<RunningStream> stream = Optional.empty();
  private boolean isAuthorizedAhead;

  StatementCaller(
      ScriptContext context,
      Statement statement,
      Turn turn,
      Consumer<Rendered> sqlCheck,
      Supplier<Map<String, String>> settings,
      TableScope tables) {
    this.tables = tables;
    this.settings = settings;
    this.context = context;
    this.statement = statement;
    this.turn = turn;
    this.sqlCheck = sqlCheck;
  }

  @Override
  public Span statement() {
    return statement.span();
  }

  @Override
  public void notice(String message) {
    context.progress().notice(statement().position(), masked(message));
  }

  @Override
  public void working(String activity) {
    context.progress().working(activity);
  }

  @Override
  public Optional<String> streamName() {
    return turn.renderer()
        .findVariable(STREAM_NAME, statement().position())
        .map(name -> name.text().strip())
        .filter(name -> !name.isEmpty());
  }

  @Override
  public Job streamJob(String name, String id) {
    // The whole script, or even the options, would make a list of jobs too wide to read.
    String summary =
        statement instanceof Statement.Save save
            ? "save %s as %s.`%s`"
                .formatted(
                    turn.renderer().text(save.table()),
                    save.sink().kind(),
                    turn.renderer().text(save.sink().path()))
            : statement().text().lines().findFirst().orElseThrow();
    return Job.starting(context.environment().owner(), "stream", name, masked(summary), id);
  }

  @Override
  public void started(RunningStream started) {
    stream = Optional.of(started);
    context.progress().streamStarted(started);
  }

  @Override
  public void whenCancelled(Runnable stop) {
    context.cancellation().whenCancelled(stop);
  }

  @Override
  public NestedScript nest(Rendered code) {
    return new OptionScript(context, code, turn.copyOfVariables());
  }

  @Override
  public Turn turn() {
    return turn;
  }

  @Override
  public Locations locations() {
    return context.locations();
  }

  @Override
  public Optional<String> setting(String name) {
    return Optional.ofNullable(settings.get().get(name)).filter(value -> !value.isEmpty());
  }

  @Override
  public List<StreamListener> listenersOfNextStream() {
    return context.listenersOfNextStream();
  }

  @Override
  public String commandName() {
    return turn.renderer().text(((Statement.Command) statement).name()).text();
  }

  @Override
  public void checkSql(Rendered sql) {
    sqlCheck.accept(sql);
  }

  @Override
  public Optional<Result> previousResult() {
    return context.lastResult();
  }

  @Override
  public void asserted(Assertion outcome) {
    context.progress().asserted(outcome);
  }

  @Override
  public void whileSparkStarts(Consumer<UserJars> work) {
    context.whileSparkStarts(work);
  }

  @Override
  public void whenScriptEnds(Runnable cleanUp) {
    context.whenEnded(cleanUp);
  }

  /** Returns what a {@code save} gives: the stream that it started, or else its script. */
  Job job() {
    return stream.map(RunningStream::job).orElseGet(context::job);
  }

  Optional<RunningStream> stream() {
    return stream;
  }

  /** Notes that a check could tell what the statement needs, though not all of its values. */
  void authorizedAhead() {
    isAuthorizedAhead = true;
  }

  boolean isAuthorizedAhead() {
    return isAuthorizedAhead;
  }

  @Override
  public Host host() {
    return context.host();
  }

  @Override
  public String database() {
    return tables.database();
  }

  @Override
  public String masked(String text) {
    return context.environment().secrets().mask(text);
  }

  @Override
  public Invocation invocation(Rendered path) {
    return new Invocation(
        path,
        Options.bind(List.of(), OptionSet.of(), turn.renderer()),
        turn.renderer(),
        context.locations(),
        context.catalog(),
        this);
  }
}
