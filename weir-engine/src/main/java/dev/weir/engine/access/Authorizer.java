package dev.weir.engine.access;

import java.util.List;

/**
 * Decides what a user may do. It is asked when a script is checked, and again before each statement
 * runs.
 */
@FunctionalInterface
public interface Authorizer {
  Authorizer ALLOW_ALL = (user, wanted) -> List.of();

  /** Returns those of the accesses that the user may not have. */
  List<Access> denied(String user, List<Access> wanted);
}
