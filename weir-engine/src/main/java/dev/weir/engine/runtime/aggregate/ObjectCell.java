package dev.weir.engine.runtime.aggregate;

import org.jspecify.annotations.Nullable;

/** Keeps an object of the user's in a {@link StateRow}. */
public interface ObjectCell {
  /** Keeps the object itself, in the only cell. */
  ObjectCell LIVE =
      new ObjectCell() {
        @Override
        public @Nullable Object get(StateRow state) {
          return state.object(0);
        }

        @Override
        public void set(StateRow state, @Nullable Object value) {
          state.setObject(0, value);
        }
      };

  @Nullable Object get(StateRow state);

  void set(StateRow state, @Nullable Object value);
}
