package dev.weir.engine.runtime.lift;

import java.time.LocalDate;

/** The arithmetic of the JVM that none of Spark's expressions has. No method throws. */
public final class JvmMath {
  private JvmMath() {}

  /** Spark divides only longs, which takes longer. A zero divisor has been guarded against. */
  public static int divide(int dividend, int divisor) {
    return divisor == 0 ? 0 : dividend / divisor;
  }

  public static double divide(double dividend, double divisor) {
    return dividend / divisor;
  }

  public static float divide(float dividend, float divisor) {
    return dividend / divisor;
  }

  public static double remainder(double dividend, double divisor) {
    return dividend % divisor;
  }

  public static float remainder(float dividend, float divisor) {
    return dividend % divisor;
  }

  /** Compares as the instructions do, which differ only in what they give for NaN. */
  public static int compare(double left, double right, int unordered) {
    return left < right ? -1 : left > right ? 1 : left == right ? 0 : unordered;
  }

  public static int compareDates(int days, int otherDays) {
    return LocalDate.ofEpochDay(days).compareTo(LocalDate.ofEpochDay(otherDays));
  }

  /** Returns a number that sorts as {@link Math#max} does: -0.0 before 0.0, and NaN last. */
  public static long rank(double value) {
    return flipped(Double.doubleToLongBits(value));
  }

  public static double ofRank(long rank) {
    return Double.longBitsToDouble(flipped(rank));
  }

  private static long flipped(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }
}
