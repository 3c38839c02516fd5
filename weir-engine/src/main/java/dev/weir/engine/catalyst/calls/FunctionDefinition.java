package dev.weir.engine.catalyst.calls;

/** A function that SQL can call. It is a value, which any session can install. */
@FunctionalInterface
public interface FunctionDefinition {
  /** Binds the function to a call's arguments, or throws one of the call's own errors. */
  Call.Resolved resolve(Call call);

  /** Tells whether it is a table function. */
  default boolean givesRows() {
    return false;
  }
}
