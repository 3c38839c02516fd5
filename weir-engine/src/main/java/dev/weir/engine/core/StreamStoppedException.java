package dev.weir.engine.core;

/**
 * A stream was stopped before its {@code until}, so its script must not go on as if it were done.
 */
public final class StreamStoppedException extends IllegalArgumentException {
  StreamStoppedException(String name) {
    super("the stream '" + name + "' was stopped before it had read its input");
  }
}
