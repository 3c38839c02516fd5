package dev.weir.engine.commands.assertions;

import dev.weir.engine.core.Assertion;
import dev.weir.engine.core.Caller;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import java.util.Optional;

/** Makes an assertion's outcome known. */
final class Verdicts {
  private Verdicts() {}

  static void give(Caller caller, Optional<Diagnostic> failure, boolean endsScript) {
    Assertion.Outlet result =
        caller.turn().isLast() ? Assertion.Outlet.SCRIPT_RESULT : Assertion.Outlet.STATEMENT_RESULT;
    caller.asserted(
        new Assertion(caller.statement(), failure, endsScript ? Assertion.Outlet.ERROR : result));
    if (endsScript && failure.isPresent()) {
      throw new ScriptException(failure.get());
    }
  }
}
