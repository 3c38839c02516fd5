package dev.weir.engine;

import dev.weir.engine.core.Host;
import dev.weir.engine.script.Progress;
import dev.weir.lang.run.ScriptClock;
import dev.weir.lang.text.Source;
import java.util.Map;
import java.util.Optional;

/**
 * A script to run, with what it starts from.
 *
 * @param variables defined before the first statement
 * @param clock the script's "now"; empty for the moment it starts
 */
public record Request(
    Source source,
    Map<String, String> variables,
    Optional<ScriptClock> clock,
    Progress progress,
    Host host) {
  public Request(
      Source source,
      Map<String, String> variables,
      Optional<ScriptClock> clock,
      Progress progress) {
    this(source, variables, clock, progress, Host.NONE);
  }

  public static Request of(String name, String script) {
    return new Request(new Source(name, script), Map.of(), Optional.empty(), Progress.SILENT);
  }
}
