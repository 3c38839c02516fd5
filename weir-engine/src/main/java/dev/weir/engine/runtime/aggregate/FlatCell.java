package dev.weir.engine.runtime.aggregate;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an object as its fields' values, and builds it anew whenever it is asked for.
 *
 * <p>This is a template, of which {@link StateShape} defines a hidden copy per class. That makes
 * the handles constants, so the JIT inlines them with the user's method and never allocates the
 * object.
 */
final class FlatCell implements ObjectCell {
  /**
   * What a copy is made for.
   *
   * @param load takes the words and the index of the first field, and returns the object
   * @param save takes those and the object
   */
  record Plan(Class<?> type, int fields, MethodHandle load, MethodHandle save) {}

  private static final Plan PLAN = plan();

  private static Plan plan() {
    try {
      return MethodHandles.classData(MethodHandles.lookup(), "_", Plan.class);
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  @Override
  public @Nullable Object get(StateRow state) {
    if (state.hasNullNumbers()) {
      return state.object(PLAN.fields());
    }
    try {
      return (Object) PLAN.load().invokeExact(state.words(), state.firstNumber());
    } catch (Throwable thrown) {
      throw ExceptionUtils.asRuntimeException(thrown);
    }
  }

  /** A null, or an instance of a subclass, is kept in a last cell instead. */
  @Override
  public void set(StateRow state, @Nullable Object value) {
    if (value == null || value.getClass() != PLAN.type()) {
      state.reset().setObject(PLAN.fields(), value);
      return;
    }
    try {
      PLAN.save().invokeExact(state.words(), state.firstNumber(), value);
      state.clearNullNumbers();
    } catch (Throwable thrown) {
      throw ExceptionUtils.asRuntimeException(thrown);
    }
  }
}
