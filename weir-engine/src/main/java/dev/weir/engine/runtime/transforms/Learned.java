package dev.weir.engine.runtime.transforms;

import dev.weir.engine.runtime.ConversionException;
import java.io.Serializable;
import java.util.List;

/**
 * What a transformer learned. It is saved as JSON, and its public method {@code apply} is what both
 * the training and the registered function call.
 */
public interface Learned extends Serializable {
  /** Returns the columns that it was trained on. */
  List<String> columns();

  /** Refuses an array that has not one value for each column. */
  default void requireEach(Object[] values) {
    if (values.length != columns().size()) {
      throw new ConversionException(
          "it takes a value for each of %s, and is given %d"
              .formatted(String.join(", ", columns()), values.length));
    }
  }
}
