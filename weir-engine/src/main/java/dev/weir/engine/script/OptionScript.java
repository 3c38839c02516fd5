package dev.weir.engine.script;

import dev.weir.engine.core.Assertion;
import dev.weir.engine.core.Host;
import dev.weir.engine.core.NestedScript;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.results.Column;
import dev.weir.lang.results.ResultSink;
import dev.weir.lang.run.Environment;
import dev.weir.lang.run.Scope;
import dev.weir.lang.run.ScriptClock;
import dev.weir.lang.run.Variables;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Source;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A script that is the value of an option. */
final class OptionScript implements NestedScript {
  private final ScriptContext outer;
  private final Rendered code;
  private final int linesBefore;
  private final Script script;
  private final Variables variables;
  private final Connections connections;

  OptionScript(ScriptContext outer, Rendered code, Variables variables) {
    this.outer = outer;
    this.code = code;
    // With blank lines in front, the line numbers inside messages are those of the outer script.
    Position start = code.positionOf(0);
    this.linesBefore = start.line() - 1;
    this.script =
        Script.parse(new Source(start.source().name(), "\n".repeat(linesBefore) + code.text()));
    this.variables = variables;
    this.connections = outer.connections().copy();
    variables.set(StatementCaller.STREAM_NAME, Text.ofData(""), Scope.REQUEST);
  }

  @Override
  public void check() {
    walk(outer.session().workspace(), outer.session().started(), outer::checkInside);
  }

  @Override
  public void dryRun(Workspace workspace) {
    walk(workspace, ScriptContext::dryRun);
  }

  @Override
  public void run(Workspace workspace) {
    walk(workspace, context -> context.run(new Unread()));
  }

  private void walk(Workspace workspace, Consumer<ScriptContext> how) {
    walk(() -> workspace, () -> Optional.of(workspace), how);
  }

  private void walk(
      Supplier<Workspace> workspace,
      Supplier<Optional<Workspace>> started,
      Consumer<ScriptContext> how) {
    SessionContext session = outer.session();
    Environment around = outer.environment();
    try {
      how.accept(
          new ScriptContext(
              session.copyOn(workspace, started).with(connections.copy()),
              script,
              new Environment(
                  variables.scratchCopy(),
                  ScriptClock.at(Instant.now()),
                  around.owner(),
                  around.home(),
                  around.secrets()),
              new Progress() {
                @Override
                public void asserted(Assertion outcome) {
                  outer.progress().asserted(outcome);
                }

                @Override
                public void notice(int line, String message) {
                  Position start = code.positionOf(0);
                  outer
                      .progress()
                      .notice(
                          start.callSites().isEmpty() ? line : start.outermost().line(), message);
                }
              },
              Host.NONE));
    } catch (ScriptException failure) {
      throw new ScriptException(
          failure.diagnostics().stream().map(this::whereWritten).toList(), failure);
    }
  }

  private Diagnostic whereWritten(Diagnostic mistake) {
    Position place = mistake.position();
    return place.source().equals(script.source())
        ? new Diagnostic(
            code.positionOf(place.offset() - linesBefore), mistake.message(), mistake.notes())
        : mistake;
  }

  /** Nobody sees the last statement's result. */
  private static final class Unread implements ResultSink {
    @Override
    public OptionalInt mostRows() {
      return OptionalInt.of(0);
    }

    @Override
    public void start(List<Column> columns) {}

    @Override
    public void row(String json) {}

    @Override
    public void end() {}
  }
}
