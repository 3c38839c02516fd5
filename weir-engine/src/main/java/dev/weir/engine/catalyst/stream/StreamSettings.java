package dev.weir.engine.catalyst.stream;

import java.time.Duration;
import java.util.Optional;

/**
 * What a {@code save} asks of its stream's operators.
 *
 * @param stateTtl how long a key's state lasts after its last row
 * @param sidePath the folder for malformed and late events
 */
public record StreamSettings(
    OutputMode mode, Optional<Duration> stateTtl, Optional<String> sidePath) {
  public static StreamSettings of(OutputMode mode) {
    return new StreamSettings(mode, Optional.empty(), Optional.empty());
  }
}
