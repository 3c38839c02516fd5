package dev.weir.engine.access;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides what a user may do. It is asked when a script is checked, and again before each statement
 * runs.
 */
@FunctionalInterface
public interface Authorizer {
  Authorizer ALLOW_ALL =
      new Authorizer() {
        @Override
        public List<Access> denied(String user, List<Access> wanted) {
          return List.of();
        }

        @Override
        public boolean restricts(String user) {
          return false;
        }
      };

  /** Returns those of the accesses that the user may not have. */
  List<Access> denied(String user, List<Access> wanted);

  /** Returns the columns that the user may read of a table or path that is denied as a whole. */
  default Optional<Set<String>> columns(String user, Access read) {
    return Optional.empty();
  }

  /** Returns false for a user who may do everything, whose SQL then need not be examined. */
  default boolean restricts(String user) {
    return true;
  }
}
