package dev.weir.engine.core;

import com.google.common.collect.Sets;
import dev.weir.engine.catalyst.SqlSession;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.run.Scope;
import dev.weir.lang.text.Rendered;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** A session's registered functions: its own, and behind them those that all sessions share. */
public final class Functions {
  /**
   * A function as a value that any session can install.
   *
   * @param main its own name or, for one such as a model's {@code f_label}, that which it goes with
   * @param classes by name; the names are particular to their code
   */
  public record Installed(
      String name,
      String main,
      FunctionDefinition definition,
      Map<String, byte[]> classes,
      boolean onlyInTasks) {
    String key() {
      return keyOf(name);
    }

    boolean goesWith(String function) {
      return name.equalsIgnoreCase(function) || main.equalsIgnoreCase(function);
    }
  }

  private final SqlSession sql;
  private final SharedFunctions shared;
  private final Map<String, Installed> own = new HashMap<>();
  private final Map<String, Installed> inSpark = new HashMap<>();
  private final Set<String> addedClasses = new HashSet<>();

  Functions(SqlSession sql, SharedFunctions shared) {
    this.sql = sql;
    this.shared = shared;
  }

  /** Returns the same for a copy of the Spark session. */
  synchronized Functions copyFor(SqlSession other) {
    Functions copy = new Functions(other, shared);
    copy.own.putAll(own);
    copy.inSpark.putAll(inSpark);
    return copy;
  }

  private static String keyOf(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Replaces any of that name. Tables that use the old one keep it. */
  synchronized void install(
      String name, String main, FunctionDefinition definition, Map<String, byte[]> classes) {
    own.values().removeIf(old -> old.goesWith(name));
    own.put(
        keyOf(name),
        new Installed(name, main, definition, classes, sql.functions().areCalledOnlyInTasks()));
    refresh();
  }

  /** Returns the session's own function of this name, with its companions. */
  public synchronized List<Installed> find(String name) {
    return own.values().stream().filter(function -> function.goesWith(name)).toList();
  }

  /** Puts back what {@link #find} gave. */
  public synchronized void restore(String name, List<Installed> functions) {
    own.values().removeIf(old -> old.goesWith(name));
    functions.forEach(function -> own.put(function.key(), function));
    refresh();
  }

  public synchronized void uninstall(Rendered function) {
    if (find(function.text()).isEmpty()) {
      throw unknown(function);
    }
    restore(function.text(), List.of());
  }

  /**
   * Hands one of the session's own functions over to all sessions. Returns whether it replaces one.
   */
  public synchronized boolean share(String name) {
    boolean replaces = shared.replace(name, find(name));
    restore(name, List.of());
    return replaces;
  }

  /** Returns whether it was shared. */
  public synchronized boolean unshare(String name) {
    boolean wasShared = shared.replace(name, List.of());
    refresh();
    return wasShared;
  }

  private ScriptException unknown(Rendered function) {
    return shared.all().containsKey(keyOf(function.text()))
        ? new ScriptException(
            function.position(),
            "the function '%s' is shared".formatted(function),
            "to take it from everyone, add where scope=\"application\"")
        : new ScriptException(
            function.position(),
            Suggestions.unknown("registered function", function.text(), own.keySet()));
  }

  /** Returns each function's scope, by name. */
  public synchronized SortedMap<String, Scope> scopes() {
    SortedMap<String, Scope> scopes = new TreeMap<>();
    inSpark.forEach((key, function) ->
        scopes.put(function.name, own.containsKey(key) ? Scope.SESSION : Scope.APPLICATION));
    return scopes;
  }

  /** Returns all that can be called now. It is equal to an earlier result until one changes. */
  public synchronized Map<String, Installed> visible() {
    return Map.copyOf(inSpark);
  }

  /** Brings Spark up to date, with what other sessions have shared too. */
  public synchronized void refresh() {
    Map<String, Installed> wanted = new HashMap<>(shared.all());
    wanted.values().removeIf(function -> own.containsKey(keyOf(function.main)));
    wanted.putAll(own);
    Sets.difference(inSpark.keySet(), wanted.keySet()).forEach(sql.functions()::drop);
    inSpark.keySet().retainAll(wanted.keySet());
    wanted.forEach((key, function) -> {
      if (!function.equals(inSpark.get(key))) {
        register(function);
        inSpark.put(key, function);
      }
    });
  }

  private void register(Installed function) {
    if (addedClasses.addAll(function.classes.keySet())) {
      sql.functions().addClasses(function.classes);
    }
    if (function.onlyInTasks) {
      sql.functions().callOnlyInTasks();
    }
    sql.functions().register(function.name, function.definition);
  }
}
