package dev.weir.engine.runtime.text;

/** A file, or data in a variable, holds something that cannot be read. */
public final class BadDataException extends RuntimeException {
  private final String input;
  private final long line;
  private final String reason;
  private final String advice;

  BadDataException(String input, long line, String reason, String advice) {
    super("%s, line %d: %s".formatted(input, line, reason));
    this.input = input;
    this.line = line;
    this.reason = reason;
    this.advice = advice;
  }

  public String input() {
    return input;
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
