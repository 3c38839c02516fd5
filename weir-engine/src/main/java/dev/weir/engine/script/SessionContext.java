package dev.weir.engine.script;

import com.google.common.collect.Maps;
import dev.weir.engine.access.Guard;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Recipe;
import dev.weir.engine.core.UserJars;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Locations;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * What all the scripts of a session share.
 *
 * @param workspace starts Spark when it is first asked for
 * @param started the same, if that has happened
 * @param engineSettings those that the session started with
 * @param settings those that the engine or earlier scripts gave, which a check can know without
 *     Spark
 */
public record SessionContext(
    Catalog catalog,
    UserJars jars,
    Guard guard,
    Locations locations,
    Supplier<Workspace> workspace,
    Supplier<Optional<Workspace>> started,
    Map<String, String> engineSettings,
    Map<String, String> settings,
    Connections connections,
    Provenance provenance) {
  /** Returns one that starts like this on another workspace, and whose changes stay its own. */
  public SessionContext copyOn(
      Supplier<Workspace> other, Supplier<Optional<Workspace>> otherIfStarted) {
    return new SessionContext(
        catalog,
        jars,
        guard,
        locations,
        other,
        otherIfStarted,
        engineSettings,
        new ConcurrentHashMap<>(settings),
        connections.copy(),
        provenance.copy());
  }

  SessionContext with(Connections others) {
    return new SessionContext(
        catalog,
        jars,
        guard,
        locations,
        workspace,
        started,
        engineSettings,
        settings,
        others,
        provenance);
  }

  Map<String, String> ownSettings() {
    return Map.copyOf(
        Maps.filterEntries(
            settings, each -> !each.getValue().equals(engineSettings.get(each.getKey()))));
  }

  /** Puts the session in the state in which a stored statement first ran. */
  public void prepareFor(Recipe.Line line) {
    Workspace open = workspace.get();
    for (String key : ownSettings().keySet()) {
      settings.remove(key);
      open.spark().conf().unset(key);
    }
    Map<String, String> wanted =
        new HashMap<>(Maps.filterKeys(engineSettings, key -> !settings.containsKey(key)));
    wanted.putAll(line.settings());
    wanted.forEach((key, value) -> Settings.apply(open, key, value));
    settings.putAll(wanted);
    open.spark().catalog().setCurrentDatabase(line.database());
  }
}
