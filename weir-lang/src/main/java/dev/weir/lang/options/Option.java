package dev.weir.lang.options;

import static java.util.stream.Collectors.toMap;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.text.Rendered;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A declared option. Validation, {@code !show} and the docs all come from these.
 *
 * @param values what it accepts, for people
 * @param isCode whether its value is rendered as source code
 */
public record Option<T>(
    String name, String description, String values, boolean isCode, Function<Rendered, T> parser) {

  public static Option<Rendered> text(String name, String description) {
    return new Option<>(name, description, "text", false, value -> value);
  }

  public static Option<Rendered> code(String name, String description) {
    return new Option<>(name, description, "source code", true, value -> value);
  }

  public static Option<Boolean> flag(String name, String description) {
    return choice(name, description, Map.of("true", true, "false", false));
  }

  public static Option<Integer> count(String name, String description, int least) {
    String values = "a whole number from " + least;
    return parsed(
        name,
        description,
        values,
        text -> {
          int count = Integer.parseInt(text.strip());
          if (count < least) {
            throw new IllegalArgumentException();
          }
          return count;
        });
  }

  /** Declares an option whose parser refuses a value with {@link IllegalArgumentException}. */
  public static <T> Option<T> parsed(
      String name, String description, String values, Function<String, T> parser) {
    return new Option<>(
        name,
        description,
        values,
        false,
        value -> {
          try {
            return parser.apply(value.text());
          } catch (IllegalArgumentException invalid) {
            throw new ScriptException(
                value.position(),
                "the option '%s' takes %s, not '%s'".formatted(name, values, value));
          }
        });
  }

  public static <E extends Enum<E>> Option<E> choice(
      String name, String description, Class<E> choices) {
    return choice(
        name,
        description,
        Stream.of(choices.getEnumConstants())
            .collect(toMap(choice -> choice.name().toLowerCase(Locale.ROOT), choice -> choice)));
  }

  /** Declares an option that takes one of a few words, in any letter case. */
  public static <T> Option<T> choice(String name, String description, Map<String, T> choices) {
    Map<String, T> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    anyCase.putAll(choices);
    return new Option<>(
        name,
        description,
        String.join(", ", anyCase.keySet()),
        false,
        value -> {
          T choice = anyCase.get(value.text().strip());
          if (choice == null) {
            throw new ScriptException(
                value.position(), Suggestions.unknownChoice(name, value.text(), anyCase.keySet()));
          }
          return choice;
        });
  }
}
