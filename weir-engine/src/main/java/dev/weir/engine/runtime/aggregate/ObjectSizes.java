package dev.weir.engine.runtime.aggregate;

import java.util.function.LongSupplier;

/**
 * Estimates the memory held by live states. Measuring walks the objects, so it is done ever more
 * rarely, and the size in between is drawn on from the last two measurements.
 */
final class ObjectSizes {
  private static final double ROWS_GROWTH = 1.3;

  private long nextMeasuredAt;
  private long measuredAt;
  private long measuredBytes;
  private double bytesPerRow;

  long estimate(long rows, LongSupplier measure) {
    if (rows >= nextMeasuredAt) {
      long bytes = measure.getAsLong();
      bytesPerRow = Math.max(0, (double) (bytes - measuredBytes) / (double) (rows - measuredAt));
      measuredBytes = bytes;
      measuredAt = rows;
      nextMeasuredAt = (long) ((double) rows * ROWS_GROWTH) + 1;
    }
    return measuredBytes + (long) (bytesPerRow * (double) (rows - measuredAt));
  }
}
