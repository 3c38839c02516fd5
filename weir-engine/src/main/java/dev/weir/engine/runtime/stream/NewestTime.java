package dev.weir.engine.runtime.stream;

import java.time.Duration;
import java.time.Instant;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.util.AccumulatorV2;

/**
 * Gathers the newest event time of a batch, in microseconds. A time too far ahead of the clock is
 * only counted.
 */
public final class NewestTime extends AccumulatorV2<Long, Long> {
  public static final long NONE = Long.MIN_VALUE;

  private static final Duration MOST_AHEAD = Duration.ofDays(1);

  private long newest = NONE;
  private long tooFarAhead;
  private transient long limit;

  public void observe(long time) {
    if (time <= newest) {
      return;
    }
    if (limit == 0) {
      limit = DateTimeUtils.instantToMicros(Instant.now().plus(MOST_AHEAD));
    }
    if (time > limit) {
      tooFarAhead++;
    } else {
      newest = time;
    }
  }

  public long tooFarAhead() {
    return tooFarAhead;
  }

  @Override
  public void add(Long time) {
    observe(time);
  }

  @Override
  public Long value() {
    return newest;
  }

  @Override
  public boolean isZero() {
    return newest == NONE && tooFarAhead == 0;
  }

  @Override
  public NewestTime copy() {
    NewestTime copy = new NewestTime();
    copy.merge(this);
    return copy;
  }

  @Override
  public void reset() {
    newest = NONE;
    tooFarAhead = 0;
    limit = 0;
  }

  @Override
  public void merge(AccumulatorV2<Long, Long> other) {
    newest = Math.max(newest, other.value());
    tooFarAhead += ((NewestTime) other).tooFarAhead;
  }
}
