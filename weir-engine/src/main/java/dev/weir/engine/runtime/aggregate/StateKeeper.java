package dev.weir.engine.runtime.aggregate;

import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Makes, stores and restores the state of whichever group a {@link StateRow} is at. It serves one
 * thread.
 */
public interface StateKeeper {
  void create(StateRow state);

  /** Returns the state in its stored form, which holds until the next call. */
  InternalRow store(StateRow state);

  /** Makes the state what it was when it was stored. */
  void restore(StateRow state, InternalRow stored);

  /** Starts to note what changes in a state that may be too large to store whole each time. */
  default void watch(StateRow state) {}

  /**
   * Ends the watch. Returns what has changed, in the stored form, or null if the state must be
   * stored whole.
   */
  default @Nullable InternalRow storeChanges(StateRow state) {
    return null;
  }

  /** Applies stored changes to the state as it was when they began. */
  default void restoreChanges(StateRow state, InternalRow changes) {
    throw new UnsupportedOperationException("this state is always stored whole");
  }
}
