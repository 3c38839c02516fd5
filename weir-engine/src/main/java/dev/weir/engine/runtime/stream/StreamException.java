package dev.weir.engine.runtime.stream;

/** A stream cannot be run correctly as it is written, or from its checkpoint. */
public final class StreamException extends IllegalArgumentException {
  public StreamException(String reason) {
    super(reason);
  }

  public static StreamException ended() {
    return new StreamException(
        "this checkpoint was ended by until=\"end\", and there is new input; use another checkpointLocation, and until=\"caughtUp\" to be able to go on");
  }
}
