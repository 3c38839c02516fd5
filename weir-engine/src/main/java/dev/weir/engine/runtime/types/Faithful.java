package dev.weir.engine.runtime.types;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.runtime.ConversionException;
import dev.weir.engine.runtime.UserCode;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;

/**
 * A part of a state, stored only if it would come back as it was. Anything else is an error, not a
 * loss.
 */
public record Faithful(ValueType type) implements ValueType {
  @Override
  public Optional<DataType> sqlType() {
    return type.sqlType();
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    return Optional.empty();
  }

  @Override
  public Converter converter(DataType sql) {
    Converter inner = type.converter(sql);
    Class<?> struct =
        type instanceof StructuredType structured && !structured.isTuple()
            ? UserCode.load(structured.className())
            : null;
    return new Converter(
        value -> requireNonNull(inner.toJvm(value)),
        value -> {
          if (struct != null ? value.getClass() != struct : keepsAnOrder(value)) {
            throw new ConversionException(
                "its accumulator holds a %s, which would not be restored as one; declare the field with that class"
                    .formatted(value.getClass().getName()));
          }
          return inner.toSql(value);
        });
  }

  public static boolean keepsAnOrder(Class<?> type) {
    return Stream.of(
            SortedSet.class,
            SortedMap.class,
            PriorityQueue.class,
            scala.collection.SortedOps.class,
            scala.collection.mutable.PriorityQueue.class)
        .anyMatch(ordered -> ordered.isAssignableFrom(type));
  }

  private static boolean keepsAnOrder(Object collection) {
    return keepsAnOrder(collection.getClass());
  }
}
