package dev.weir.engine.functions.compile;

import java.io.Serializable;
import java.util.List;

/** Source does not compile. */
public final class CompileException extends Exception {
  /** One of the compiler's messages, with its offset in the user's text. */
  public record Problem(int offset, String message) implements Serializable {}

  private final List<Problem> problems;

  CompileException(List<Problem> problems) {
    this.problems = problems;
  }

  public List<Problem> problems() {
    return problems;
  }
}
