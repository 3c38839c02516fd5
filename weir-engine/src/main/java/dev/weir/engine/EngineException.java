package dev.weir.engine;

/** The engine itself failed, through no mistake in a script. */
public final class EngineException extends RuntimeException {
  EngineException(String message, Throwable cause) {
    super(message, cause);
  }
}
