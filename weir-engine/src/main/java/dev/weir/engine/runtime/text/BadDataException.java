package dev.weir.engine.runtime.text;

/** A file, or data in a variable, holds something that cannot be read. */
public final class BadDataException extends RuntimeException {
  private final String place;
  private final long line;
  private final String reason;
  private final String advice;

  BadDataException(String input, long line, String reason, String advice) {
    this(input, ", line " + line, line, reason, advice);
  }

  /** For a fault that has no line; {@code part} says where in the input it is, if anywhere. */
  BadDataException(String input, String part, String reason, String advice) {
    this(input, part.isEmpty() ? "" : ", " + part, 0, reason, advice);
  }

  private BadDataException(String input, String where, long line, String reason, String advice) {
    super(input + where + ": " + reason);
    this.place = input + where;
    this.line = line;
    this.reason = reason;
    this.advice = advice;
  }

  String place() {
    return place;
  }

  public long line() {
    return line;
  }

  public String reason() {
    return reason;
  }

  public String advice() {
    return advice;
  }
}
