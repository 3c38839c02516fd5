package dev.weir.engine.core;

import com.google.common.io.Resources;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** An operator that {@code train} and {@code run} apply to a table. */
public interface Transform extends Declaration {
  Step run(Invocation invocation, Rendered table);

  /** Returns a script that shows its use, and needs nothing else to run. */
  default String example() {
    URL script = getClass().getResource("/dev/weir/engine/examples/" + name() + ".byzer");
    try {
      return script == null ? "" : Resources.toString(script, StandardCharsets.UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Returns what applies the model that this saves, if it saves one. */
  default Optional<Predictor> predictor() {
    return Optional.empty();
  }

  /** Returns Byzer's word for what it is: algorithm, feature engineer or undefined. */
  default String type() {
    return predictor().isPresent() ? "algorithm" : "undefined";
  }

  /** Returns the names of the options that may also stand in a {@code fitParam} group. */
  default Set<String> parameters() {
    return Set.of();
  }

  /**
   * Returns the values that options have if they are left out, where their descriptions do not say.
   */
  default Map<String, String> defaults() {
    return Map.of();
  }
}
