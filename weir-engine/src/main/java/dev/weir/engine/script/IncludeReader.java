package dev.weir.engine.script;

import dev.weir.engine.access.Access;
import dev.weir.engine.includes.Include;
import dev.weir.engine.includes.Includes;
import dev.weir.lang.run.Backend;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.text.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/** Reads the includes of one script, for each walk through it. */
final class IncludeReader {
  private final ScriptContext script;

  /** A server is asked once, so that what runs is what was checked. */
  private final Map<String, Backend.Included> fetched = new HashMap<>();

  IncludeReader(ScriptContext script) {
    this.script = script;
  }

  /** Returns the authorized place, or empty if it is not known yet. */
  Optional<Include> find(Statement.Include statement, Renderer renderer) {
    Optional<Include> include =
        Includes.of(
            statement.source(), renderer, script.locations(), script.environment(), script.host());
    include
        .filter(place -> !place.isClients())
        .ifPresent(place ->
            script.permissions().require(List.of(place.access()), statement.span().position()));
    return include;
  }

  Backend.Included read(
      Include include, Statement.Include statement, Supplier<Configuration> hadoop) {
    Position place = statement.source().path().position();
    return isRemote(include)
        ? fetched.computeIfAbsent(include.identity(), first -> include.read(hadoop, place))
        : include.read(hadoop, place);
  }

  static boolean isRemote(Include include) {
    return include.access().kind() == Access.Kind.CALL_URL;
  }
}
