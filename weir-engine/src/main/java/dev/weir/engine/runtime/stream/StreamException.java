package dev.weir.engine.runtime.stream;

import org.apache.hadoop.fs.Path;

/** A stream cannot be run correctly as it is written, or from its checkpoint. */
public final class StreamException extends IllegalArgumentException {
  public StreamException(String reason) {
    super(reason);
  }

  public static StreamException missing(Path file) {
    return unusable(file, "missing");
  }

  public static StreamException damaged(Path file) {
    return unusable(file, "damaged");
  }

  private static StreamException unusable(Path file, String state) {
    return new StreamException(
        "the checkpoint's file %s is %s; restore it from a copy, or start again with another checkpointLocation"
            .formatted(file, state));
  }

  public static StreamException ended() {
    return new StreamException(
        "this checkpoint was ended by until=\"end\", and there is new input; use another checkpointLocation, and until=\"caughtUp\" to be able to go on");
  }
}
