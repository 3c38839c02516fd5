package dev.weir.server.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.lang.errors.Suggestions;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A table of the config file, which knows where it stands and which of its keys were asked for. */
final class Section {
  private final String place;
  private final JsonNode table;
  private final Set<String> known = new LinkedHashSet<>();

  Section(String place, JsonNode table) {
    this.place = place;
    this.table = table;
    if (!table.isObject() && !table.isMissingNode()) {
      throw new ConfigException(place + " must be a table");
    }
  }

  private JsonNode value(String key) {
    known.add(key);
    return table.path(key);
  }

  private String placeOf(String key) {
    return place.isEmpty() ? key : place + "." + key;
  }

  ConfigException mistake(String key, String problem) {
    return new ConfigException(placeOf(key) + ": " + problem);
  }

  Section section(String key) {
    return new Section(placeOf(key), value(key));
  }

  boolean isGiven() {
    return !table.isMissingNode();
  }

  /** Reads each of its keys, whatever they are called. */
  <T> Map<String, T> each(Function<String, T> read) {
    Map<String, T> all = new LinkedHashMap<>();
    table.fieldNames().forEachRemaining(key -> all.put(key, read.apply(key)));
    return all;
  }

  /** A key with dots in it needs no quotes, though TOML reads it as tables inside each other. */
  Map<String, String> flatTexts() {
    Map<String, String> all = new LinkedHashMap<>();
    table
        .fieldNames()
        .forEachRemaining(key -> {
          if (value(key).isObject()) {
            section(key).flatTexts().forEach((inner, text) -> all.put(key + "." + inner, text));
          } else if (value(key).isValueNode()) {
            all.put(key, value(key).asText());
          } else {
            throw mistake(key, "expected one value");
          }
        });
    return all;
  }

  Optional<String> text(String key) {
    JsonNode text = value(key);
    if (!text.isMissingNode() && (!text.isTextual() || text.asText().isBlank())) {
      throw mistake(key, "expected text in quotes");
    }
    return Optional.ofNullable(text.textValue());
  }

  int count(String key, int usual, int least, int most) {
    JsonNode number = value(key);
    if (!number.isMissingNode()
        && !(number.isInt() && number.asInt() >= least && number.asInt() <= most)) {
      throw mistake(key, "expected a whole number from %d to %d".formatted(least, most));
    }
    return number.asInt(usual);
  }

  List<String> texts(String key) {
    JsonNode list = value(key);
    if (!list.isMissingNode()
        && !(list.isArray() && list.valueStream().allMatch(JsonNode::isTextual))) {
      throw mistake(key, "expected a list of texts, such as [\"a\", \"b\"]");
    }
    return list.valueStream().map(JsonNode::asText).toList();
  }

  /** Returns what was read from it, unless it has a key that nobody asked for. */
  <T> T whole(T read) {
    table
        .fieldNames()
        .forEachRemaining(key -> {
          if (!known.contains(key)) {
            throw new ConfigException(
                (place.isEmpty() ? "" : place + ": ")
                    + Suggestions.unknownChoice("key", key, List.copyOf(known)));
          }
        });
    return read;
  }
}
