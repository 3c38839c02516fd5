package dev.weir.engine.core;

import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.text.Span;
import java.util.Optional;

/**
 * How one assertion came out.
 *
 * @param failure what broke it, if anything did
 */
public record Assertion(Span statement, Optional<Diagnostic> failure, Outlet outlet) {
  /** Where the rows that break it go. */
  public enum Outlet {
    /** Into the error that ends the script. */
    ERROR,
    SCRIPT_RESULT,
    /** Into a result that the script may never look at. */
    STATEMENT_RESULT
  }
}
