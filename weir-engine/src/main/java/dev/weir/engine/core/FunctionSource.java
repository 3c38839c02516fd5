package dev.weir.engine.core;

import dev.weir.lang.text.Rendered;

/** A kind of thing that {@code register} turns into a SQL function. */
public interface FunctionSource extends Declaration {
  Step register(Invocation invocation, Rendered name);
}
