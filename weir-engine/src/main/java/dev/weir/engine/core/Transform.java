package dev.weir.engine.core;

import dev.weir.lang.text.Rendered;
import java.util.Optional;

/** An operator that {@code train} and {@code run} apply to a table. */
public interface Transform extends Declaration {
  Step run(Invocation invocation, Rendered table);

  /** Returns what applies the model that this saves, if it saves one. */
  default Optional<Predictor> predictor() {
    return Optional.empty();
  }
}
