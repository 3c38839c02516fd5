package dev.weir.engine.runtime.jdbc;

import java.io.Serializable;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** A piece of SQL, and the values that are bound to its question marks. */
public record Sql(String text, List<Object> values) implements Serializable {
  public static Sql of(String text, Object... values) {
    return new Sql(text, List.of(values));
  }

  /** Returns the condition that all of these hold. */
  public static Sql all(List<Sql> conditions) {
    return conditions.isEmpty() ? of("1 = 1") : joined(conditions, " and ");
  }

  public static Sql any(List<Sql> conditions) {
    return conditions.isEmpty() ? of("1 = 0") : joined(conditions, " or ");
  }

  static Sql in(String column, String mark, Collection<Object> values) {
    String marks = String.join(", ", Collections.nCopies(values.size(), mark));
    return values.isEmpty()
        ? any(List.of())
        : new Sql(column + " in (" + marks + ")", List.copyOf(values));
  }

  public Sql after(String start) {
    return new Sql(start + text, values);
  }

  private static Sql joined(List<Sql> parts, String between) {
    return new Sql(
        parts.stream().map(part -> "(" + part.text + ")").collect(Collectors.joining(between)),
        parts.stream().flatMap(part -> part.values.stream()).toList());
  }
}
