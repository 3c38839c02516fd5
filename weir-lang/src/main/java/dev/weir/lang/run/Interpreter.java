package dev.weir.lang.run;

import dev.weir.lang.syntax.Script;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Walks a script from top to bottom. It keeps the variables, takes branches and expands includes
 * and macros, and leaves the rest to a backend.
 */
public final class Interpreter {
  private final Environment environment;
  private final Backend backend;
  private final Nesting nesting = new Nesting();
  private final Branches branches;
  private final Expansions expansions;

  public Interpreter(Environment environment, Backend backend) {
    this.environment = environment;
    this.backend = backend;
    this.branches = new Branches(backend, (block, names) -> walk(block, names, false));
    this.expansions = new Expansions(backend, nesting, branches::openDoubts);
  }

  public void run(Script script) {
    if (!script.syntaxErrors().isEmpty()) {
      // Only a check gets this far. The statements that it cannot see may have set anything.
      environment.variables().admitAnyName();
    }
    walk(script.statements(), new ScriptNames(environment, backend), true);
  }

  private void walk(List<Statement> block, ScriptNames names, boolean endsScript) {
    for (int index = 0; index < block.size(); index++) {
      Statement statement = block.get(index);
      boolean isLast = endsScript && index == block.size() - 1;
      if (statement instanceof Statement.Choice choice) {
        branches.run(choice, names);
        backend.clearResult();
      } else {
        backend.timed(statement, () -> run(statement, names, isLast));
      }
    }
  }

  private void run(Statement statement, ScriptNames names, boolean isLast) {
    if (statement instanceof Statement.SetVariable set) {
      backend.step(set, new Assignment(set, names)::run);
      backend.clearResult();
    } else if (!expansions.expands(statement, names)) {
      execute(statement, names, isLast);
    } else if (statement instanceof Statement.Command command && Expansions.isRunScript(command)) {
      expand(command, names, false);
      execute(withoutText(command), names, isLast);
    } else {
      expand(statement, names, isLast);
    }
  }

  private void execute(Statement statement, ScriptNames names, boolean isLast) {
    backend.step(statement, () -> backend.execute(statement, new Turn(names, isLast)));
  }

  private void expand(Statement statement, ScriptNames names, boolean isLast) {
    AtomicReference<Expansions.Expanded> outcome = new AtomicReference<>();
    backend.step(statement, () -> expansions.expand(statement, names).ifPresent(outcome::set));
    Expansions.Expanded inner = outcome.get();
    if (inner == null) {
      names.variables().doubtAll();
      backend.passedOver(statement);
      backend.clearResult();
    } else if (inner.script().statements().isEmpty()) {
      backend.clearResult();
    } else {
      nesting.within(inner.level(), () -> walk(inner.script().statements(), inner.names(), isLast));
    }
  }

  /** Once the text of a {@code !runScript} has run, the command is left to name its result. */
  private static Statement withoutText(Statement.Command runScript) {
    List<Span> arguments = new ArrayList<>(runScript.arguments());
    arguments.set(0, arguments.get(0).part(0, 0));
    return new Statement.Command(runScript.span(), runScript.name(), arguments);
  }
}
