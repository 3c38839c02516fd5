package dev.weir.server.config;

/** The server cannot start, or a user cannot be added, for a reason that its operator can mend. */
public final class ConfigException extends RuntimeException {
  public ConfigException(String message) {
    super(message);
  }
}
