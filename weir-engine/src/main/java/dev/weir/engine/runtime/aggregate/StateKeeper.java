package dev.weir.engine.runtime.aggregate;

import org.apache.spark.sql.catalyst.InternalRow;
/** Makes, stores and restores the state of whichever group a {@link StateRow} is at. It serves one thread. */
public interface StateKeeper {
  void create(StateRow state);

  /** Returns the state in its stored form, which holds until the next call. */
  InternalRow store(StateRow state);

  /** Makes the state what it was when it was stored. */
  void restore(StateRow state, InternalRow stored);

  /** Starts to note what changes in a state that may be too large to store whole each time. */
  default void watch(StateRow state) {}

  /** Returns, in the stored form, what has changed since {@link #watch}. */
  default InternalRow storeChanges(StateRow state) {
    return store(state);
  }

  /** Applies stored changes to the state as it was when they began. */
  default void restoreChanges(StateRow state, InternalRow changes) {
    restore(state, changes);
  }
}
