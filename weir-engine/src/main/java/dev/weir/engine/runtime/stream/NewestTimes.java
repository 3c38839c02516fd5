package dev.weir.engine.runtime.stream;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a batch's newest event time from each origin, a source or one partition of it. A time
 * that is null, or too far ahead of the clock, is only counted.
 */
public final class NewestTimes extends AccumulatorV2<Long, Map<Long, Long>> {
  public static final long NONE = Long.MIN_VALUE;

  private final Duration mostAhead;
  private final Map<Long, long[]> byOrigin = new HashMap<>();
  private long tooFarAhead;
  private long missing;

  public NewestTimes(Duration mostAhead) {
    this.mostAhead = mostAhead;
  }

  /** Notes the times at one place of one task's plan, where the origin rarely changes. */
  public final class Observer {
    private final long limit = DateTimeUtils.instantToMicros(Instant.now().plus(mostAhead));
    private long lastOrigin;
    private long @Nullable [] newest;

    /** Takes microseconds. */
    public void observe(long origin, long time) {
      if (newest == null || origin != lastOrigin) {
        lastOrigin = origin;
        newest = newestOf(origin);
      }
      if (time > limit) {
        tooFarAhead++;
      } else if (time > newest[0]) {
        newest[0] = time;
      }
    }

    public void observeNull() {
      missing++;
    }
  }

  public Observer observer() {
    return new Observer();
  }

  private long[] newestOf(long origin) {
    return byOrigin.computeIfAbsent(origin, unseen -> new long[] {NONE});
  }

  public Duration mostAhead() {
    return mostAhead;
  }

  public long tooFarAhead() {
    return tooFarAhead;
  }

  public long missing() {
    return missing;
  }

  @Override
  public void add(Long time) {
    observer().observe(0, time);
  }

  @Override
  public Map<Long, Long> value() {
    return Map.copyOf(
        Maps.filterValues(
            Maps.transformValues(byOrigin, newest -> newest[0]), time -> time != NONE));
  }

  @Override
  public boolean isZero() {
    return byOrigin.isEmpty() && tooFarAhead == 0 && missing == 0;
  }

  @Override
  public NewestTimes copy() {
    NewestTimes copy = new NewestTimes(mostAhead);
    copy.merge(this);
    return copy;
  }

  @Override
  public void reset() {
    byOrigin.clear();

    tooFarAhead = 0;
    missing = 0;
  }

  @Override
  public void merge(AccumulatorV2<Long, Map<Long, Long>> other) {
    NewestTimes times = (NewestTimes) other;
    times.byOrigin.forEach(
        (origin, theirs) -> newestOf(origin)[0] = Math.max(newestOf(origin)[0], theirs[0]));
    tooFarAhead += times.tooFarAhead;
    missing += times.missing;
  }
}
