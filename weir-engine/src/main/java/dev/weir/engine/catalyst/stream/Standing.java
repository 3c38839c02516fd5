package dev.weir.engine.catalyst.stream;

import com.google.common.math.LongMath;
import dev.weir.engine.runtime.stream.Batch;
import dev.weir.engine.runtime.stream.NewestTimes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * Where an operator's event time stands after a batch, in microseconds.
 *
 * @param newest for each of its inputs' watermarks, the newest time that each origin has ever given
 */
record Standing(long watermark, List<Map<Long, Long>> newest) {
  static final Standing START = new Standing(NewestTimes.NONE, List.of());
  static final Standing END = new Standing(Batch.END_OF_TIME, List.of());

  /**
   * Returns the standing once the batch's rows have been read. An input follows its newest time,
   * but does not pass that of an origin with a backlog. One with neither rows nor a backlog is
   * idle, and holds nothing back.
   */
  Standing after(
      List<Watermark> inputs, Function<Watermark.Marked, Set<Long>> backlog, LongSupplier ofJoins) {
    List<Map<Long, Long>> seen = new ArrayList<>();
    List<Long> active = new ArrayList<>();
    for (Watermark any : inputs) {
      if (!(any instanceof Watermark.Marked input)) {
        active.add(ofJoins.getAsLong());
        continue;
      }
      Map<Long, Long> times =
          new HashMap<>(seen.size() < newest.size() ? newest.get(seen.size()) : Map.of());
      Map<Long, Long> inBatch = input.newest().value();
      inBatch.forEach((origin, time) -> times.merge(origin, time, Math::max));
      seen.add(times);
      Set<Long> behind =
          inputs.size() == 1 && input.hasOneOrigin() ? Set.of() : backlog.apply(input);
      if (!behind.isEmpty() || !inBatch.isEmpty()) {
        active.add(
            LongMath.saturatedSubtract(
                Watermark.Marked.newestOf(times, behind), input.delayMicros()));
      }
    }
    return new Standing(
        active.isEmpty() ? watermark : Math.max(watermark, Collections.min(active)), seen);
  }
}
