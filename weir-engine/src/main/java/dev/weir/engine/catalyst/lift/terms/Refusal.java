package dev.weir.engine.catalyst.lift.terms;

import java.util.function.Supplier;

/** Code cannot be proved equal to any expression. The message completes "not lifted: ...". */
public final class Refusal extends RuntimeException {
  private final int line;

  public Refusal(String reason) {
    this(reason, 0);
  }

  private Refusal(String reason, int line) {
    super(reason, null, false, false);
    this.line = line;
  }

  public static Refusal tooLarge() {
    return new Refusal("it is too large to gain from it");
  }

  /** Runs work that loads classes, some of which may name others that are missing. */
  public static <T> T unlessUnreadable(Supplier<T> work) {
    try {
      return work.get();
    } catch (LinkageError | IllegalStateException missing) {
      throw new Refusal("a class that it names cannot be loaded");
    }
  }

  /** Blames a line of the function's source, unless one is blamed already. */
  public Refusal at(int sourceLine) {
    return line > 0 ? this : new Refusal(reason(), sourceLine);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }

  /** Returns zero if no line is to blame. */
  public int line() {
    return line;
  }
}
