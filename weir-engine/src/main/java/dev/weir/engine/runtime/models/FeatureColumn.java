package dev.weir.engine.runtime.models;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one raw column becomes features, as learned in training.
 *
 * @param categories its values, most frequent first; none for a number
 * @param pooled whether training had further values, too rare to be listed
 * @param fill what stands in for a number that is null or NaN
 * @param marksNull whether training had such numbers, so that a second feature says which they were
 */
public record FeatureColumn(
    String name,
    List<@Nullable String> categories,
    boolean pooled,
    double fill,
    boolean marksNull) {
  public boolean holdsNumbers() {
    return categories.isEmpty();
  }

  /** Returns how many categories training had. */
  public int arity() {
    return categories.size() + (pooled ? 1 : 0);
  }

  /** Returns the names of its features, in their order in the vector. */
  public List<String> featureNames(boolean oneHot) {
    if (holdsNumbers() || !oneHot) {
      return marksNull ? List.of(name, name + " is null") : List.of(name);
    }
    return Stream.concat(
            categories.stream().map(value -> name + (value == null ? " is null" : "=" + value)),
            Stream.of(name + " is any other"))
        .toList();
  }
}
