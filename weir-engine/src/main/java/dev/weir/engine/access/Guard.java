package dev.weir.engine.access;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An authorizer, as it applies to one user. */
public record Guard(String user, Authorizer authorizer) {
  public boolean restricts() {
    return authorizer.restricts(user);
  }

  public void require(List<Access> wanted) {
    List<Access> denied = wanted.isEmpty() ? wanted : authorizer.denied(user, wanted);
    if (!denied.isEmpty()) {
      throw new DeniedException(user, denied.stream().distinct().toList());
    }
  }

  public boolean allows(Access wanted) {
    return authorizer.denied(user, List.of(wanted)).isEmpty();
  }

  /** Returns empty if the user may read all of a table, or none of it. */
  public Optional<Set<String>> onlyColumns(Access read) {
    return authorizer.columns(user, read).filter(columns -> !allows(read));
  }
}
