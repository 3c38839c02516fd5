package dev.weir.engine.runtime.lift;

import org.jspecify.annotations.Nullable;

/** How one number of an aggregate's state takes in a value. */
public enum Fold {
  /** It never changes. */
  NONE,
  SUM,
  /** It takes a value that is less than itself, and so never a NaN. */
  LEAST,
  GREATEST,
  /** As {@link Math#min} does for floating point: NaN wins, and -0.0 is less than 0.0. */
  MATH_MIN,
  MATH_MAX;

  /** Combines two states' numbers, where a null stands for one that has had no value yet. */
  @Nullable Object merge(@Nullable Object first, @Nullable Object second) {
    if (first == null || second == null || this == NONE) {
      return first == null ? second : first;
    }
    if (first instanceof Boolean flag) {
      return flag == (this == GREATEST) ? first : second;
    }
    Number left = (Number) first;
    Number right = (Number) second;
    if (first instanceof Long || first instanceof Integer) {
      long merged = merge(left.longValue(), right.longValue());
      return first instanceof Long ? (Object) merged : (Object) (int) merged;
    }
    double merged = merge(left.doubleValue(), right.doubleValue());
    return first instanceof Double ? (Object) merged : (Object) (float) merged;
  }

  private long merge(long left, long right) {
    return this == SUM
        ? left + right
        : this == LEAST ? Math.min(left, right) : Math.max(left, right);
  }

  private double merge(double left, double right) {
    return switch (this) {
      case NONE -> left;
      case SUM -> left + right;
      case LEAST -> right < left ? right : left;
      case GREATEST -> right > left ? right : left;
      case MATH_MIN -> Math.min(left, right);
      case MATH_MAX -> Math.max(left, right);
    };
  }
}
