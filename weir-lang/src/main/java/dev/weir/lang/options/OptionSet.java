package dev.weir.lang.options;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The options that something accepts. Names ignore letter case.
 *
 * @param foreign the names of further options that are handed on unread, such as Spark's own
 * @param prefixes likewise, for every option that starts with one of these
 */
public record OptionSet(
    List<Option<?>> declared, Supplier<Collection<String>> foreign, List<String> prefixes) {
  public static OptionSet of(Option<?>... declared) {
    return new OptionSet(List.of(declared), List::of, List.of());
  }

  /** Accepts every name that one of these does, and leaves the values unread. */
  public static OptionSet anyOf(List<OptionSet> sets) {
    return new OptionSet(
        List.of(),
        () -> sets.stream().flatMap(set -> set.names().stream()).toList(),
        sets.stream().flatMap(set -> set.prefixes.stream()).toList());
  }

  public OptionSet and(Option<?>... more) {
    return new OptionSet(
        Stream.concat(declared.stream(), Stream.of(more)).toList(), foreign, prefixes);
  }

  public OptionSet handingOn(Supplier<Collection<String>> names, String... namePrefixes) {
    return new OptionSet(declared, names, List.of(namePrefixes));
  }

  Optional<Option<?>> find(String name) {
    return declared.stream().filter(option -> option.name().equalsIgnoreCase(name)).findFirst();
  }

  boolean handsOn(String name) {
    return prefixes.stream().anyMatch(name::startsWith)
        || foreign.get().stream().anyMatch(name::equalsIgnoreCase);
  }

  List<String> names() {
    return Stream.concat(declared.stream().map(Option::name), foreign.get().stream())
        .distinct()
        .toList();
  }
}
