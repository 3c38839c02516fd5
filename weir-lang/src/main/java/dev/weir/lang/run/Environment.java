package dev.weir.lang.run;

import dev.weir.lang.errors.Secrets;

/**
 * What a script starts with.
 *
 * @param home the folder that holds every path, ending in a slash; or empty
 */
public record Environment(
    Variables variables, ScriptClock clock, String owner, String home, Secrets secrets) {
  /** Returns the same, for a walk through the script that leaves no variable behind. */
  public Environment scratchCopy() {
    return with(variables.scratchCopy());
  }

  Environment with(Variables others) {
    return new Environment(others, clock, owner, home, secrets);
  }
}
