package dev.weir.server.access;

import dev.weir.server.config.ServerConfig;
import java.util.Optional;

/**
 * Who a call is from.
 *
 * @param caller whose token it has
 * @param owner for whom it runs, which only the administrator may choose
 */
public record Identity(String caller, String owner, Optional<String> home) {
  public boolean hasAdministratorsToken() {
    return caller.equals(ServerConfig.ADMINISTRATOR);
  }

  /** Tells whether it may do everything, and see what every user runs. */
  public boolean isAdministrator() {
    return owner.equals(ServerConfig.ADMINISTRATOR);
  }
}
