package dev.weir.lang.errors;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that a misspelt one probably meant. */
public final class Suggestions {
  private Suggestions() {}

  /** Returns, for example, {@code unknown table 'oders'; did you mean 'orders'?}. */
  public static String unknown(String kind, String name, Collection<String> known) {
    return "unknown %s '%s'%s".formatted(kind, name, didYouMean(name, known));
  }

  /** Like {@link #unknown}, but lists the choices if none is near. */
  public static String unknownChoice(String kind, String name, Collection<String> choices) {
    String suggestion = didYouMean(name, choices);
    if (suggestion.isEmpty() && !choices.isEmpty()) {
      suggestion = choices.stream().sorted().collect(joining(", ", "; the choices are ", ""));
    }
    return "unknown %s '%s'%s".formatted(kind, name, suggestion);
  }

  /** Returns a clause to end a message with, or nothing if no name is near. */
  public static String didYouMean(String name, Collection<String> known) {
    String wanted = name.toLowerCase(Locale.ROOT);
    LevenshteinDistance edits =
        new LevenshteinDistance(name.length() < 3 ? 1 : Math.min(4, 2 + name.length() / 8));
    ToIntFunction<String> distance = other -> edits.apply(wanted, other.toLowerCase(Locale.ROOT));
    return known.stream()
        .filter(other -> !other.equals(name) && distance.applyAsInt(other) >= 0)
        .min(
            Comparator.comparingInt(distance)

                // A very short name is near to any other short one.
                .thenComparing(other -> other.length() <= distance.applyAsInt(other))
                .thenComparing(Comparator.naturalOrder()))
        .map("; did you mean '%s'?"::formatted)
        .orElse("");
  }
}
