package dev.weir.engine.runtime.aggregate;

import dev.weir.engine.runtime.UserCode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** An accumulator that names its function in whatever the user's code throws. */
public abstract class UserAccumulator implements Accumulator {
  private final UserCode code;

  protected UserAccumulator(UserCode code) {
    this.code = code;
  }

  protected abstract void doCreate(StateRow state) throws Exception;

  protected abstract void doAdd(StateRow state, InternalRow input) throws Exception;

  protected abstract void doMerge(StateRow state, InternalRow stored) throws Exception;

  protected abstract InternalRow doStore(StateRow state) throws Exception;

  protected abstract void doRestore(StateRow state, InternalRow stored) throws Exception;

  protected abstract @Nullable Object doResult(StateRow state) throws Exception;

  @Override
  public final void create(StateRow state) {
    try {
      doCreate(state);
    } catch (Throwable thrown) {
      throw code.failure(thrown);
    }
  }

  @Override
  public final void add(StateRow state, InternalRow input) {
    try {
      doAdd(state, input);
    } catch (Throwable thrown) {
      throw code.failure(thrown);
    }
  }

  @Override
  public final void merge(StateRow state, InternalRow stored) {
    try {
      doMerge(state, stored);
    } catch (Throwable thrown) {
      throw code.failure(thrown);
    }
  }

  @Override
  public final InternalRow store(StateRow state) {
    try {
      return doStore(state);
    } catch (Throwable thrown) {
      throw code.failure(thrown);
    }
  }

  @Override
  public final void restore(StateRow state, InternalRow stored) {
    try {
      doRestore(state, stored);
    } catch (Throwable thrown) {
      throw code.failure(thrown);
    }
  }

  @Override
  public final @Nullable Object result(StateRow state) {
    try {
      return doResult(state);
    } catch (Throwable thrown) {
      throw code.failure(thrown);
    }
  }
}
