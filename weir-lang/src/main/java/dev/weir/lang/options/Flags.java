package dev.weir.lang.options;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The named arguments of a command or macro: {@code _ -key value ...}. */
public final class Flags {
  private Flags() {}

  public static boolean areNamed(List<Rendered> arguments) {
    return !arguments.isEmpty() && arguments.get(0).text().equals("_");
  }

  /** Returns the index of each key's value among arguments that {@link #areNamed}. */
  public static Map<String, Integer> indexes(List<Rendered> arguments) {
    Map<String, Integer> indexes = new LinkedHashMap<>();
    for (int index = 1; index < arguments.size(); index += 2) {
      Rendered key = arguments.get(index);
      if (!key.text().matches("-.+")) {
        throw new ScriptException(
            key.position(), "expected a name such as -table, but found '" + key + "'");
      }
      if (index + 1 == arguments.size()) {
        throw new ScriptException(key.position(), "expected a value after " + key);
      }
      indexes.put(key.text().substring(1), index + 1);
    }
    return indexes;
  }

  /** Returns the values of these keys in order, or empty unless the arguments name just them. */
  public static Optional<List<Rendered>> values(List<Rendered> arguments, String... keys) {
    Map<String, Integer> indexes = areNamed(arguments) ? indexes(arguments) : Map.of();
    return indexes.keySet().equals(Set.of(keys))
        ? Optional.of(Stream.of(keys).map(indexes::get).map(arguments::get).toList())
        : Optional.empty();
  }
}
