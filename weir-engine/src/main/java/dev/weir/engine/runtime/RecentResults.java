package dev.weir.engine.runtime;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Computes an expression of one value, and remembers the results for a few recent values. It serves
 * one thread.
 */
public final class RecentResults {
  private static final int SLOTS = 64;

  private final Expression function;
  private final GenericInternalRow argument = new GenericInternalRow(1);
  private final @Nullable Object[] values = new Object[SLOTS];
  private final @Nullable Object[] results = new Object[SLOTS];

  /** The function reads its value from ordinal zero. */
  public RecentResults(Expression function) {
    this.function = function;
  }

  public @Nullable Object of(Object value) {
    int hash = value.hashCode() * 0x9E3779B9;
    int slot = hash >>> (Integer.SIZE - Integer.numberOfTrailingZeros(SLOTS));
    if (!value.equals(values[slot])) {
      argument.update(0, value);
      results[slot] = function.eval(argument);
      values[slot] = InternalRow.copyValue(value);
    }
    return results[slot];
  }
}
