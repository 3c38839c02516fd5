package dev.weir.engine.core;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Reads the options named {@code fitParam.N.X}. */
public final class ParameterGroups {
  public static final String PREFIX = "fitParam.";

  private static final Pattern KEY = Pattern.compile("fitParam\\.(\\d{1,6})\\.(.+)");

  private ParameterGroups() {}

  /**
   * Returns the groups by number; one, if the statement has none. A parameter that is written
   * without a group belongs to each.
   */
  public static SortedMap<Integer, Group> read(Options options, List<Option<?>> parameters) {
    List<String> names = parameters.stream().map(Option::name).toList();
    Map<String, Rendered> shared = new TreeMap<>();
    names.forEach(name -> written(options, name).ifPresent(value -> shared.put(name, value)));
    SortedMap<Integer, Group> groups = new TreeMap<>();
    for (String key : options.asText().keySet()) {
      if (key.startsWith(PREFIX)) {
        Rendered value = written(options, key).orElseThrow();
        Matcher parts = KEY.matcher(key);
        if (!parts.matches()) {
          throw new ScriptException(
              value.position(),
              "the option '%s' needs a group's number and a name, as in fitParam.0.%s"
                  .formatted(key, StringUtils.substringAfterLast(key, ".")));
        }
        String name =
            names.stream()
                .filter(parts.group(2)::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() ->
                    new ScriptException(
                        value.position(),
                        Suggestions.unknownChoice("parameter", parts.group(2), names)));
        groups
            .computeIfAbsent(
                Integer.valueOf(parts.group(1)), first -> new Group(new TreeMap<>(shared)))
            .values()
            .put(name, value);
      }
    }
    return groups.isEmpty() ? new TreeMap<>(Map.of(0, new Group(shared))) : groups;
  }

  private static Optional<Rendered> written(Options options, String name) {
    return options.find(Option.text(name, ""));
  }

  /** One group's values, by the names that they were declared with. */
  public record Group(Map<String, Rendered> values) {
    public <T> Optional<T> find(Option<T> option) {
      return Optional.ofNullable(values.get(option.name())).map(option.parser());
    }

    /** Returns where a parameter was written, or else the given place. */
    public Position placeOf(String name, Position otherwise) {
      return values.containsKey(name) ? values.get(name).position() : otherwise;
    }
  }
}
