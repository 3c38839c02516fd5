package dev.weir.engine.runtime;

import java.util.List;
import java.util.OptionalInt;

/** A user's function threw, or gave a value that its type cannot hold. */
public final class UserCodeException extends RuntimeException {
  private final UserCode code;
  private final int line;
  private final List<String> notes;

  public UserCodeException(UserCode code, int line, String cause, List<String> notes) {
    super("function '%s' failed: %s".formatted(code.function(), cause));
    this.code = code;
    this.line = line;
    this.notes = notes;
  }

  /** Returns what is shown beneath the message, such as a Python traceback. */
  public List<String> notes() {
    return notes;
  }

  public UserCode code() {
    return code;
  }

  /** Returns the line within the function's source, if the failure came from there. */
  public OptionalInt line() {
    return line > 0 ? OptionalInt.of(line) : OptionalInt.empty();
  }
}
