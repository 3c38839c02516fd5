package dev.weir.engine.functions.signature;

/** A signature holds a type that SQL has no counterpart for. */
public final class UnsupportedTypeException extends RuntimeException {
  UnsupportedTypeException(String message) {
    super(message);
  }
}
