package dev.weir.lang.run;

import dev.weir.lang.text.Rendered;

/**
 * A variable's value that comes from outside the script.
 *
 * @param input the query, the command, or the name of the environment variable
 */
public record Computation(Kind kind, Rendered input) {
  /** Where the value comes from. */
  public enum Kind {
    QUERY,
    /** A query that runs once, before the script's first statement. */
    COMPILE_TIME_QUERY,
    SHELL,
    ENVIRONMENT
  }
}
