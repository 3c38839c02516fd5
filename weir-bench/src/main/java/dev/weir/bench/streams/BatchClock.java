package dev.weir.bench.streams;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Times a run of a job from when it is made, and each batch from its sink to the next one's. */
final class BatchClock {
  private final Stopwatch clock = Stopwatch.createStarted();
  private final List<Long> batchEndNanos = new ArrayList<>();

  void batchEnded() {
    batchEndNanos.add(clock.elapsed().toNanos());
  }

  /** Returns the time that counts for this job. */
  long millis(Job job) {
    if (job.kind() != Job.Kind.SMALL_BATCHES) {
      return clock.elapsed().toMillis();
    }
    long[] nanos =
        IntStream.range(1, batchEndNanos.size())
            .mapToLong(batch -> batchEndNanos.get(batch) - batchEndNanos.get(batch - 1))
            .toArray();
    return Math.round(Quantiles.median().compute(nanos) / 1e6);
  }
}
