package dev.weir.engine.commands.assertions;

import dev.weir.engine.commands.PlainCommand;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Step;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.run.Turn;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;

/**
 * {@code !assert}: ends the script with its own message unless rows or variables are as it says.
 */
public final class AssertCommand extends PlainCommand {
  private static final String OWN_VARIABLES = "__set__";
  private static final String SESSION_VARIABLES = "__session__";

  public AssertCommand() {
    super(
        "assert",
        "TABLE|__set__|__session__ CONDITION MESSAGE | VARIABLE in __set__|__session__ MESSAGE",
        "Fails with the message unless the condition holds, or the variable is defined.");
  }

  @Override
  public boolean takesSql() {
    return true;
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    if (arguments.size() == 4 && arguments.get(1).text().equalsIgnoreCase("in")) {
      return scope(arguments.get(2), caller)
          .map(scope -> isDefined(arguments.get(0), scope, arguments.get(3), caller));
    }
    if (arguments.size() != 3) {
      return Optional.empty();
    }
    Rendered condition = arguments.get(1);
    Rendered message = arguments.get(2);
    return Optional.of(
        scope(arguments.get(0), caller)
            .map(scope -> onVariables(scope, condition, message, caller))
            .orElseGet(() -> onRows(arguments.get(0), condition, message, caller)));
  }

  private static Optional<Turn> scope(Rendered name, Caller caller) {
    return switch (name.text()) {
      case OWN_VARIABLES -> Optional.of(caller.turn());
      case SESSION_VARIABLES -> Optional.of(caller.turn().ofSession());
      default -> Optional.empty();
    };
  }

  /** A check judges this too, or it would report the variable's first use without the message. */
  private static Step isDefined(Rendered variable, Turn scope, Rendered message, Caller caller) {
    if (!scope.renderer().isDefined(variable.text())) {
      throw new ScriptException(
          failure(message, "the variable '" + variable + "' is not defined", caller));
    }
    return Step.of(
            workspace -> {
              Verdicts.give(caller, Optional.empty(), true);
              return Optional.empty();
            })
        .rehearsedBy(workspace -> Optional.empty());
  }

  private static Step onVariables(Turn scope, Rendered condition, Rendered message, Caller caller) {
    return Step.of(
            workspace -> {
              Optional<Diagnostic> failure =
                  scope.holds(condition).orElseThrow()
                      ? Optional.empty()
                      : Optional.of(
                          failure(message, "the condition does not hold", caller)
                              .withNotes(scope.valuesIn(condition)));
              Verdicts.give(caller, failure, true);
              return Optional.empty();
            })
        .rehearsedBy(workspace -> {
          scope.holds(condition);
          return Optional.empty();
        });
  }

  private static Step onRows(Rendered table, Rendered condition, Rendered message, Caller caller) {
    caller.checkSql(Breach.query(table, condition));
    return Step.of(
            workspace -> {
              Optional<Diagnostic> failure =
                  Breach.ofCondition(workspace, table, condition)
                      .find(caller.statement().position())
                      .map(
                          rows -> failure(message, rows.message(), caller).withNotes(rows.notes()));
              Verdicts.give(caller, failure, true);
              return Optional.empty();
            })
        .rehearsedBy(workspace -> {
          Breach.ofCondition(workspace, table, condition);
          return Optional.empty();
        });
  }

  private static Diagnostic failure(Rendered message, String cause, Caller caller) {
    return new Diagnostic(caller.statement().position(), message.text()).withNote(cause);
  }
}
