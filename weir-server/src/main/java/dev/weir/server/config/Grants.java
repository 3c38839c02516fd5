package dev.weir.server.config;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a role allows, besides the user's own home. Grants only add to each other.
 *
 * @param read folders, and names of tables and topics in which a star stands for any name
 * @param write likewise; these may be read too
 * @param columns what may be read of one table or path
 * @param databases those in which the user may run SQL of their own
 * @param call web servers
 */
public record Grants(
    List<String> read,
    List<String> write,
    Map<String, List<String>> columns,
    List<String> databases,
    List<String> call,
    List<String> environment,
    List<String> settings,
    Set<Power> may) {
  /** A right that names nothing. */
  public enum Power {
    CODE,
    PYTHON,
    SHELL,
    /** To set variables and register functions for everyone. */
    SHARE,
    /** To read the metrics. */
    MONITOR
  }
}
