package dev.weir.engine.runtime.transforms;

import dev.weir.engine.runtime.ConversionException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers the bucket of each value. A bucket holds its lower bound, and the last its upper too. */
public record Buckets(List<String> columns, List<Bounds> bounds) implements Learned {
  /** What becomes of NaN. */
  public enum Invalid {
    ERROR,
    /** Its bucket is null, and a table loses the row. */
    SKIP,
    /** It gets a bucket after the last. */
    KEEP
  }

  /** One column's buckets, and the column that their numbers go to. */
  public record Bounds(List<Double> splits, Invalid invalid, String output)
      implements Serializable {}

  public @Nullable Double[] apply(@Nullable Double[] values) {
    requireEach(values);
    @Nullable Double[] buckets = new Double[values.length];
    Arrays.setAll(buckets, index -> bucketOf(values[index], index));
    return buckets;
  }

  private @Nullable Double bucketOf(@Nullable Double value, int column) {
    List<Double> splits = bounds.get(column).splits();
    int last = splits.size() - 1;
    if (value == null) {
      return null;
    }
    if (value.isNaN()) {
      return switch (bounds.get(column).invalid()) {
        case KEEP -> (double) last;
        case SKIP -> null;
        case ERROR ->
            throw new ConversionException(
                "'%s' holds NaN; handleInvalid=\"keep\" or \"skip\" takes it"
                    .formatted(columns.get(column)));
      };
    }
    if (value < splits.get(0) || value > splits.get(last)) {
      throw new ConversionException(
          "'%s' holds %s, and the splits reach only from %s to %s; -inf and inf take every value"
              .formatted(columns.get(column), value, splits.get(0), splits.get(last)));
    }
    // Adding zero keeps a negative zero out of the bucket below zero.
    int found = Collections.binarySearch(splits, value + 0.0);
    return (double) Math.min(last - 1, found >= 0 ? found : -found - 2);
  }
}
