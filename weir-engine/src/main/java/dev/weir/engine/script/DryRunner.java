package dev.weir.engine.script;

import dev.weir.engine.catalyst.SparkFailure;
import dev.weir.engine.core.NotRehearsedException;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.run.Computation;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Span;
import java.util.Optional;

/**
 * Compiles a script's functions and resolves its queries. It says which statements it cannot judge.
 */
final class DryRunner extends SessionBackend {
  private boolean skippedAny;

  DryRunner(ScriptContext script, Workspace workspace, Progress progress) {
    super(script, workspace, progress);
  }

  @Override
  public void execute(Statement statement, Renderer renderer) {
    Optional<String> table = Steps.tableOf(statement).map(renderer::text).map(Rendered::text);
    Optional<Step> step = Steps.prepare(statement, script, renderer, sql -> {});
    if (step.isEmpty()) {
      skippedAny = true;
      skip(statement.span(), table, "it uses a variable that a dry run does not compute");
      return;
    }
    try {
      perform(step.get().rehearsal(), step.get().table());
    } catch (NotRehearsedException untrained) {
      skippedAny = true;
      skip(statement.span(), table, String.valueOf(untrained.getMessage()));
    } catch (Exception failure) { // Spark throws checked exceptions without declaring them.
      if (!isAboutSkipped(failure)) {
        throw failure;
      }
      skip(statement.span(), table, "it uses a table or function that a dry run does not make");
    }
  }

  private boolean isAboutSkipped(Throwable failure) {
    return Failures.missingTable(failure).filter(script::wasLeftUndefined).isPresent()
        || (skippedAny && SparkFailure.of(failure).condition().equals("UNRESOLVED_ROUTINE"));
  }

  private void skip(Span statement, Optional<String> table, String reason) {
    table.ifPresent(script::leaveUndefined);
    table.ifPresent(workspace.sql()::dropTable);
    progress.notice(statement.position().line(), "not resolved, since " + reason);
  }

  @Override
  public Optional<String> compute(Computation computation) {
    Rendered input = computation.input();
    if (!input.isKnown() || computation.kind() == Computation.Kind.SHELL) {
      progress.notice(
          input.position().line(),
          input.isKnown()
              ? "a dry run does not run commands"
              : "not computed, since it uses a variable that is not");
      return Optional.empty();
    }
    try {
      return super.compute(computation);
    } catch (Exception failure) { // Spark throws checked exceptions without declaring them.
      if (!isAboutSkipped(failure)) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  @Override
  public void configure(Rendered key, Rendered value) {
    if (key.isKnown() && value.isKnown()) {
      super.configure(key, value);
    }
  }
}
