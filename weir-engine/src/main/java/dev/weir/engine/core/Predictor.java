package dev.weir.engine.core;

import dev.weir.lang.text.Rendered;

/** A kind of saved model, which {@code predict} applies to a table and {@code register} names. */
public interface Predictor extends FunctionSource {
  Step predict(Invocation invocation, Rendered table);

  /** Describes the saved model in rows of name and value. */
  Step explain(Invocation invocation);
}
