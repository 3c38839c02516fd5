package dev.weir.engine.runtime.stream;

import java.io.Serializable;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * When a key's state goes.
 *
 * @param ttlMicros how long it lasts after its last row
 */
public record Expiry(Kind kind, long ttlMicros) implements Serializable {
  public static final Expiry NEVER = new Expiry(Kind.NEVER, 0);
  public static final Expiry WATERMARK = new Expiry(Kind.WATERMARK, 0);

  /** What a state's time is measured against. */
  public enum Kind {
    NEVER,
    WATERMARK,
    CLOCK
  }

  public static Expiry after(Optional<Duration> ttl) {
    return ttl.map(
            length -> new Expiry(Kind.CLOCK, TimeUnit.MILLISECONDS.toMicros(length.toMillis())))
        .orElse(NEVER);
  }

  /** Returns the time up to which states are due in this batch. */
  long limitIn(Batch batch) {
    return switch (kind) {
      case NEVER -> Long.MIN_VALUE;
      case WATERMARK -> batch.watermark();
      case CLOCK -> batch.now();
    };
  }
}
