package dev.weir.server.console;

import io.javalin.config.JavalinConfig;

/** The web console. */
public final class Console {
  private Console() {}

  public static void addTo(JavalinConfig config) {}
}
