package dev.weir.engine.runtime.models;

import java.io.Serializable;
import java.util.stream.DoubleStream;

/**
 * The thresholds that trees compare one feature with. An even grid lies over them, so that most
 * values fall in a cell that holds none, and need no search.
 */
final class Thresholds implements Serializable {
  private static final int CELLS_FOR_EACH = 8;

  private final double[] sorted;
  private final double low;
  private final double scale;

  /** For each cell, and one past the last, how many thresholds lie in the cells before it. */
  private final int[] before;

  Thresholds(DoubleStream thresholds) {
    // Adding zero turns a negative zero into the zero that it compares equal to.
    sorted = thresholds.map(threshold -> threshold + 0.0).distinct().sorted().toArray();
    before = new int[CELLS_FOR_EACH * sorted.length + 1];
    // A margin is left on each side, since the values beyond the ends are many.
    double span = sorted[sorted.length - 1] - sorted[0];
    low = sorted[0] - span / sorted.length;
    double cellsPerUnit = (before.length - 1) / (span + 2 * span / sorted.length);
    scale = Double.isFinite(cellsPerUnit) ? cellsPerUnit : 0;
    DoubleStream.of(sorted).forEach(threshold -> before[cellOf(threshold) + 1]++);
    for (int cell = 1; cell < before.length; cell++) {
      before[cell] += before[cell - 1];
    }
  }

  /** Rounding does no harm, since a greater value never gets an earlier cell. */
  private int cellOf(double value) {
    return Math.max(0, Math.min(before.length - 2, (int) ((value - low) * scale)));
  }

  int count() {
    return sorted.length;
  }

  /** Returns how many thresholds a value is above. NaN is above all, as in MLlib. */
  int passedBy(double value) {
    if (Double.isNaN(value)) {
      return sorted.length;
    }
    int cell = cellOf(value);
    int least = before[cell];
    for (int most = before[cell + 1]; least < most; ) {
      int middle = (least + most) >>> 1;
      if (value > sorted[middle]) {
        least = middle + 1;
      } else {
        most = middle;
      }
    }
    return least;
  }
}
