package dev.weir.engine.runtime.models;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Numbers a column's known values from 0. Any other gets the number after the last. */
public final class Categories implements Serializable {
  private final Map<UTF8String, Integer> numbers = new HashMap<>();

  /** Null may be among the values. */
  public Categories(List<@Nullable String> values) {
    values.forEach(value -> numbers.put(UTF8String.fromString(value), numbers.size()));
  }

  public int numberOf(@Nullable Object text) {
    Integer number = numbers.get((UTF8String) text);
    return number == null ? numbers.size() : number;
  }
}
