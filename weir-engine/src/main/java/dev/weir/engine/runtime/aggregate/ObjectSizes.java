package dev.weir.engine.runtime.aggregate;

import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.util.SizeEstimator;

/**
 * Estimates the memory held by live states. Measuring walks the objects, so it is done ever more
 * rarely, and the size in between is drawn on from the last two measurements.
 */
final class ObjectSizes {
  private static final double ROWS_GROWTH = 1.3;
  private static final int GROUPS_SAMPLED = 32;

  private final Random random = new Random(0);
  private long nextMeasuredAt;
  private long measuredAt;
  private long measuredBytes;
  private double bytesPerRow;

  long estimate(StateRow[] states, int groups, long rows) {
    if (rows >= nextMeasuredAt) {
      long bytes = Stream.of(states).mapToLong(state -> measure(state, groups)).sum();
      bytesPerRow = Math.max(0, (double) (bytes - measuredBytes) / (double) (rows - measuredAt));
      measuredBytes = bytes;
      measuredAt = rows;
      nextMeasuredAt = (long) ((double) rows * ROWS_GROWTH) + 1;
    }
    return measuredBytes + (long) (bytesPerRow * (double) (rows - measuredAt));
  }

  /** What the groups share, such as a lookup table, is in both samples, and so counts once. */
  private long measure(StateRow state, int groups) {
    if (groups <= GROUPS_SAMPLED) {
      return sizeOf(state, IntStream.range(0, groups));
    }
    int[] sample = random.ints(0, groups).distinct().limit(GROUPS_SAMPLED).toArray();
    long half = sizeOf(state, IntStream.of(sample).limit(GROUPS_SAMPLED / 2));
    return half
        + Math.max(0, sizeOf(state, IntStream.of(sample)) - half) * groups / (GROUPS_SAMPLED / 2);
  }

  private static long sizeOf(StateRow state, IntStream groups) {
    Object[] objects = state.objectsOf(groups);
    return objects.length == 0 ? 0 : SizeEstimator.estimate(objects);
  }
}
