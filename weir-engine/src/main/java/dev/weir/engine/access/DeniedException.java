package dev.weir.engine.access;

import static java.util.stream.Collectors.joining;

import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A user wanted what the authorizer does not allow. */
public final class DeniedException extends SecurityException {
  private final String user;
  private final transient List<Access> denied;

  public DeniedException(String user, List<Access> denied) {
    super(denied.stream().map(access -> sentence(user, access)).collect(joining("; ")));
    this.user = user;
    this.denied = List.copyOf(denied);
  }

  /** Returns the denial behind a failure, if there is one. */
  public static Optional<DeniedException> behind(Throwable failure) {
    return Optional.ofNullable(ExceptionUtils.throwableOfType(failure, DeniedException.class));
  }

  private static String sentence(String user, Access access) {
    return "user '%s' may not %s".formatted(user, access);
  }

  public List<Access> denied() {
    return denied;
  }

  /** Returns one mistake for each denial. */
  public ScriptException at(Position place) {
    return new ScriptException(
        denied.stream().map(access -> new Diagnostic(place, sentence(user, access))).toList(),
        this);
  }
}
