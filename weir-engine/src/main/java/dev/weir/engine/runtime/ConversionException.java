package dev.weir.engine.runtime;

/** A value does not fit the type that a function declares for it. */
public final class ConversionException extends RuntimeException {
  public ConversionException(String message) {
    super(message);
  }
}
