package dev.weir.engine.runtime.builtins;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.FormatMethod;
import dev.weir.engine.runtime.ConversionException;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks on the arguments of built-in functions. */
final class Inputs {
  private Inputs() {}

  @FormatMethod
  static void require(boolean holds, String problem, Object... values) {
    if (!holds) {
      throw new ConversionException(problem.formatted(values));
    }
  }

  static int size(int size) {
    require(size >= 0, "a size cannot be %s", size);
    return size;
  }

  static int index(int index, int size) {
    require(index >= 0 && index < size, "a vector of %s elements has no index %s", size, index);
    return index;
  }

  static boolean holdsNull(Collection<? extends @Nullable Object> items) {
    return items.stream().anyMatch(Objects::isNull);
  }

  static int[] ints(Collection<@Nullable Integer> items) {
    return items.stream().mapToInt(item -> requireNonNull(item)).toArray();
  }

  static double[] doubles(Collection<@Nullable Double> items) {
    return items.stream().mapToDouble(item -> requireNonNull(item)).toArray();
  }
}
