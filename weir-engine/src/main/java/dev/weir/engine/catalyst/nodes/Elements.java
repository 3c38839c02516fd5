package dev.weir.engine.catalyst.nodes;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a Scala case class would give a Catalyst node, which copies and compares nodes by their one
 * public constructor's arguments.
 */
public interface Elements extends scala.Product {
  /** Returns those arguments, in order. */
  List<Object> elements();

  @Override
  default int productArity() {
    return elements().size();
  }

  @Override
  default Object productElement(int index) {
    return elements().get(index);
  }

  @Override
  default boolean canEqual(@Nullable Object other) {
    return getClass().isInstance(other);
  }
}
