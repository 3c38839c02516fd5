package dev.weir.engine.runtime.aggregate;

import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Works on the state of whichever group a {@link StateRow} is at. It serves one thread. */
public interface Accumulator extends StateKeeper {
  /** The row's memory is used again afterwards. */
  void add(StateRow state, InternalRow input);

  /** Takes back a row that was added, if {@link Aggregation#canRetract()}. */
  default void retract(StateRow state, InternalRow input) {
    throw new UnsupportedOperationException("this aggregate cannot retract");
  }

  /** Adds a stored state to this one, if {@link Aggregation#canMerge()}. */
  void merge(StateRow state, InternalRow stored);

  @Nullable Object result(StateRow state);
}
