package dev.weir.engine.script;

import dev.weir.engine.catalyst.SparkFailure;
import dev.weir.engine.core.NotRehearsedException;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.builtins.HttpFunctions;
import dev.weir.lang.run.Computation;
import dev.weir.lang.run.Turn;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Compiles a script's functions and resolves its queries. It says which statements it cannot judge.
 */
final class DryRunner extends SessionBackend {
  private final PendingWrites writes = new PendingWrites();

  /** The tables made in each branch that is being walked in doubt, innermost first. */
  private final Deque<List<String>> doubtfulTables = new ArrayDeque<>();

  private boolean skippedAny;
  private boolean anyTableMayExist;

  DryRunner(ScriptContext script, Workspace workspace) {
    super(script, workspace);
    workspace.spark().conf().set(HttpFunctions.DRY_RUN, true);
  }

  @Override
  public void execute(Statement statement, Turn turn) {
    Optional<Rendered> written = StatementParts.tableOf(statement).map(turn.renderer()::text);
    Optional<Step> step = Steps.prepare(statement, script, callerOf(statement, turn));
    Optional<String> table = step.flatMap(Step::table).or(() -> written).map(Rendered::text);
    if (step.isEmpty()) {
      skippedAny = true;
      writes.addUnknown(statement);
      anyTableMayExist |=
          statement instanceof Statement.Command || !written.map(Rendered::isKnown).orElse(true);
      skip(statement.span(), table, "it uses a variable that a dry run does not compute");
      return;
    }
    writes.add(step.get());
    if (!doubtfulTables.isEmpty()) {
      table.ifPresent(doubtfulTables.element()::add);
    }
    try {
      perform(step.get().rehearsal(), step.get().table());
    } catch (NotRehearsedException untrained) {
      skippedAny |= !(statement instanceof Statement.Command);
      skip(statement.span(), table, String.valueOf(untrained.getMessage()));
    } catch (Exception failure) { // Spark throws checked exceptions without declaring them.
      if (!isAboutSkipped(failure)) {
        throw failure;
      }
      String missing = isAboutUnwritten(failure) ? "a file" : "a table or function";
      skip(statement.span(), table, "it uses " + missing + " that a dry run does not make");
    }
  }

  private boolean isAboutSkipped(Throwable failure) {
    return Failures.missingTable(failure)
            .filter(table -> anyTableMayExist || script.wasLeftUndefined(table))
            .isPresent()
        || (skippedAny && SparkFailure.of(failure).condition().equals("UNRESOLVED_ROUTINE"))
        || isAboutUnwritten(failure)
        || String.valueOf(failure.getMessage()).contains(HttpFunctions.NOT_IN_DRY_RUN);
  }

  private boolean isAboutUnwritten(Throwable failure) {
    SparkFailure spark = SparkFailure.of(failure);
    return spark.condition().equals("PATH_NOT_FOUND")
        && writes.covers(spark.parameters().getOrDefault("path", ""));
  }

  private void skip(Span statement, Optional<String> table, String reason) {
    table.ifPresent(this::forget);
    clearResult();
    progress.notice(statement.position(), "not resolved, since " + reason);
  }

  private void forget(String table) {
    script.leaveUndefined(table);
    workspace.sql().dropTable(table);
  }

  @Override
  public Optional<Included> include(Statement.Include statement, Renderer renderer) {
    IncludeReader reader = script.includes();
    return reader
        .find(statement, renderer)
        .flatMap(place ->
            writes.unlessPending(
                place, () -> reader.read(place, statement, workspace.sql()::hadoop)));
  }

  @Override
  public void passedOver(Statement statement) {
    script.connections().expectOthers();
    skippedAny = true;
    anyTableMayExist = true;
    writes.addUnknown(statement);
    skip(statement.span(), Optional.empty(), "a dry run does not know the text that it stands for");
  }

  @Override
  public void speculate(Statement.Branch branch, Runnable walk) {
    doubtfulTables.push(new ArrayList<>());
    script.connections().inDoubt(walk);
    doubtfulTables.pop().forEach(this::forget);
  }

  /** The condition may be there to keep the script from this very failure. */
  @Override
  void failed(Statement statement, Throwable failure) {
    if (doubtfulTables.isEmpty()) {
      super.failed(statement, failure);
    }
    skippedAny = true;
    String cause =
        Failures.in(workspace).explain(failure, statement.span()).diagnostics().get(0).message();
    progress.notice(
        statement.span().position(),
        "if its branch is taken, this fails: " + script.environment().secrets().mask(cause));
  }

  @Override
  public Optional<List<Cell>> onlyRow(Rendered query) {
    return unlessSkipped(() -> super.onlyRow(query));
  }

  @Override
  public Optional<String> compute(Computation computation) {
    Rendered input = computation.input();
    writes.add(computation);
    if (!input.isKnown() || computation.kind() == Computation.Kind.SHELL) {
      progress.notice(
          input.position(),
          input.isKnown()
              ? "a dry run does not run commands"
              : "not computed, since it uses a variable that is not");
      return Optional.empty();
    }
    return unlessSkipped(() -> super.compute(computation));
  }

  private <T> Optional<T> unlessSkipped(Supplier<Optional<T>> query) {
    try {
      return query.get();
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
