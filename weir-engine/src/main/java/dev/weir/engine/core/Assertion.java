package dev.weir.engine.core;

import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.text.Position;
import java.util.Optional;

/**
 * How one assertion came out. Its texts are masked.
 *
 * @param text the statement, with its variables and arguments filled in
 */
public record Assertion(Position place, String text, Optional<Diagnostic> failure, Outlet outlet) {
  /** Where the rows that break it go. */
  public enum Outlet {
    /** Into the error that ends the script. */
    ERROR,
    SCRIPT_RESULT,
    /** Into a result that the script may never look at. */
    STATEMENT_RESULT
  }
}
