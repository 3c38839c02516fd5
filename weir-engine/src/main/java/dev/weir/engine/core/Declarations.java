package dev.weir.engine.core;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.Set;
import java.util.TreeMap;

/** The declarations of one kind, by name. Letter case does not matter. */
public final class Declarations<T extends Declaration> {
  private final String kind;
  private final Set<String> notSupported;
  private final Map<String, String> refusals = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, T> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /**
   * The names in {@code notSupported} are Byzer's, and are refused as such rather than as typing
   * errors.
   */
  Declarations(Iterable<? extends T> declarations, String kind, String notSupported) {
    this.kind = kind;
    this.notSupported = Set.of(notSupported.toLowerCase(Locale.ROOT).split("\\s+"));
    for (T declaration : declarations) {
      add(declaration.name(), declaration);
      declaration.aliases().forEach(alias -> add(alias, declaration));
    }
  }

  private void add(String name, T declaration) {
    T other = byName.put(name, declaration);
    if (other != null && !other.equals(declaration)) {
      throw new ServiceConfigurationError(
          "%s and %s both declare the %s '%s'"
              .formatted(other.getClass().getName(), declaration.getClass().getName(), kind, name));
    }
  }

  /** Gives the reason why a name that Weir knows is none of this kind. */
  void refuse(String name, String reason) {
    refusals.put(name, reason);
  }

  public T find(Rendered name) {
    return find(name.text(), name.position());
  }

  public T find(String name, Position place) {
    T found = byName.get(name);
    if (found != null) {
      return found;
    }
    if (refusals.containsKey(name)) {
      throw new ScriptException(place, refusals.get(name));
    }
    throw new ScriptException(
        place,
        notSupported.contains(name.toLowerCase(Locale.ROOT))
            ? "the %s '%s' is not supported".formatted(kind, name)
            : Suggestions.unknownChoice(
                kind, name, all().stream().map(Declaration::name).toList()));
  }

  /** Tells whether the name is taken, even by something that is not supported. */
  public boolean reserves(String name) {
    return byName.containsKey(name) || notSupported.contains(name.toLowerCase(Locale.ROOT));
  }

  public List<T> all() {
    return byName.values().stream().distinct().toList();
  }
}
