package dev.weir.engine.core;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** The functions with {@code scope="application"}, which every session of an engine has. */
public final class SharedFunctions {
  private volatile Map<String, Functions.Installed> byName = Map.of();

  /** Returns the same object until something changes. */
  Map<String, Functions.Installed> all() {
    return byName;
  }

  /** Replaces a function and its companions with these. Returns whether there was one. */
  synchronized boolean replace(String name, Collection<Functions.Installed> functions) {
    Map<String, Functions.Installed> changed = new HashMap<>(byName);
    boolean existed = changed.values().removeIf(old -> old.goesWith(name));
    functions.forEach(function -> changed.put(function.key(), function));
    byName = Map.copyOf(changed);
    return existed;
  }
}
