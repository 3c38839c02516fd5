package dev.weir.engine.runtime;

import java.util.OptionalInt;

/** A user's function threw, or gave a value that its type cannot hold. */
public final class UserCodeException extends RuntimeException {
  private final UserCode code;
  private final int line;

  UserCodeException(UserCode code, int line, String cause) {
    super("function '%s' failed: %s".formatted(code.function(), cause));
    this.code = code;
    this.line = line;
  }

  public UserCode code() {
    return code;
  }

  /** Returns the line within the function's source, if the failure came from there. */
  public OptionalInt line() {
    return line > 0 ? OptionalInt.of(line) : OptionalInt.empty();
  }
}
