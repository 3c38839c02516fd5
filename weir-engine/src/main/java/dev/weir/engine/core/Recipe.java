package dev.weir.engine.core;

import dev.weir.lang.template.StoredVariables;
import java.util.List;
import java.util.Map;

/**
 * The statements that make a stream or a shared function again: the one that made it, after those
 * that defined what it uses. They write nothing else.
 *
 * @param home empty if there is none
 * @param secrets the values among the variables that messages must mask
 */
public record Recipe(String owner, String home, List<Line> lines, List<String> secrets) {

  /**
   * One statement as it was written, with its variables, its database and its clock as they were.
   *
   * @param settings those that the user's scripts had made
   */
  public record Line(
      String text,
      StoredVariables variables,
      Map<String, String> settings,
      String database,
      long epochMilli) {}
}
