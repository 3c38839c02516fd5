package dev.weir.engine.runtime.stream;

/** A stream cannot be run correctly as it is written, or from its checkpoint. */
public final class StreamException extends IllegalArgumentException {
  public StreamException(String reason) {
    super(reason);
  }
}
