package dev.weir.engine.runtime.text;

import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** A record cannot be decoded. The message says why, and whoever catches it knows where. */
public final class MalformedRecordException extends RuntimeException {
  private final transient @Nullable InternalRow partial;

  public MalformedRecordException(String reason, @Nullable InternalRow partial) {
    super(reason, null, false, false);
    this.partial = partial;
  }

  /** Returns the values that did fit, if the record's syntax was sound. */
  public @Nullable InternalRow partial() {
    return partial;
  }
}
