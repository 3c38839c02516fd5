package dev.weir.engine.core;

import dev.weir.lang.text.Rendered;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** An operator that {@code train} and {@code run} apply to a table. */
public interface Transform extends Declaration {
  Step run(Invocation invocation, Rendered table);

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
