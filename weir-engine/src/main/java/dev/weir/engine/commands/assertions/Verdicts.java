package dev.weir.engine.commands.assertions;

import dev.weir.engine.core.Assertion;
import dev.weir.engine.core.Caller;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Span;
import java.util.Optional;

/** Makes an assertion's outcome known. */
final class Verdicts {
  private Verdicts() {}

  static void give(Caller caller, Optional<Diagnostic> failure, boolean endsScript) {
    Assertion.Outlet result =
        caller.turn().isLast() ? Assertion.Outlet.SCRIPT_RESULT : Assertion.Outlet.STATEMENT_RESULT;
    Span statement = caller.statement();
    caller.asserted(
        new Assertion(
            statement.position(),
            caller.masked(caller.turn().renderer().code(statement).text()),
            failure.map(shown -> masked(shown, caller)),
            endsScript ? Assertion.Outlet.ERROR : result));
    if (endsScript && failure.isPresent()) {
      throw new ScriptException(failure.get());
    }
  }

  private static Diagnostic masked(Diagnostic failure, Caller caller) {
    return new Diagnostic(
        failure.position(),
        caller.masked(failure.message()),
        failure.notes().stream().map(caller::masked).toList());
  }
}
