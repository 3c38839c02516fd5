package dev.weir.engine.core;

/** A dry run met a statement that needs what an earlier one would have made, such as a model. */
public final class NotRehearsedException extends RuntimeException {
  public NotRehearsedException() {
    this("a dry run does not train models");
  }

  public NotRehearsedException(String reason) {
    super(reason);
  }
}
