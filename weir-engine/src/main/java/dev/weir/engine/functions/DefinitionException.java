package dev.weir.engine.functions;

/** Code compiles, but is not a function that SQL can call. */
final class DefinitionException extends RuntimeException {
  DefinitionException(String reason) {
    super(reason);
  }
}
