package dev.weir.engine.script;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Job;
import dev.weir.engine.core.NestedScript;
import dev.weir.engine.core.RunningStream;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Span;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** One statement of a script, as the formats see it. */
final class StatementCaller implements Caller {
  static final String STREAM_NAME = "streamName";

  private final ScriptContext context;
  private final Statement statement;
  private final Renderer renderer;
  private Optional<Job> stream = Optional.empty();

  StatementCaller(ScriptContext context, Statement statement, Renderer renderer) {
    this.context = context;
    this.statement = statement;
    this.renderer = renderer;
  }

  @Override
  public Span statement() {
    return statement.span();
  }

  @Override
  public void notice(String message) {
    context.progress().notice(statement().position().line(), masked(message));
  }

  @Override
  public void working(String activity) {
    context.progress().working(activity);
  }

  @Override
  public Optional<String> streamName() {
    return renderer
        .findVariable(STREAM_NAME, statement().position())
        .map(name -> name.text().strip())
        .filter(name -> !name.isEmpty());
  }

  @Override
  public Job streamJob(String name, String id) {
    // The whole script, or even the options, would make a list of jobs too wide to read.
    String summary =
        statement instanceof Statement.Save save
            ? "save %s as %s.`%s`".formatted(save.table(), save.sink().kind(), save.sink().path())
            : statement().text().lines().findFirst().orElseThrow();
    return new Job(
        context.environment().owner(),
        "stream",
        name,
        masked(summary),
        id,
        Job.Saves.NONE,
        Instant.now());
  }

  @Override
  public void started(RunningStream started) {
    stream = Optional.of(started.job());
    context.progress().streamStarted(started);
  }

  @Override
  public NestedScript nest(Rendered code) {
    return new OptionScript(context, code);
  }

  /** Returns what a {@code save} gives: the stream that it started, or else its script. */
  Job job() {
    return stream.orElseGet(this::scriptJob);
  }

  private Job scriptJob() {
    Script script = context.script();
    List<Statement> saves =
        script.statements().stream().filter(Statement.Save.class::isInstance).toList();
    return new Job(
        context.environment().owner(),
        "script",
        script.source().name(),
        masked(script.source().content()),
        context.id(),
        new Job.Saves(saves.size(), saves.indexOf(statement) + 1L, masked(statement().text())),
        context.started());
  }

  @Override
  public String masked(String text) {
    return context.environment().secrets().mask(text);
  }

  @Override
  public Invocation invocation(Rendered path) {
    return new Invocation(
        path,
        Options.bind(List.of(), OptionSet.of(), renderer),
        renderer,
        context.locations(),
        context.catalog(),
        this);
  }
}
