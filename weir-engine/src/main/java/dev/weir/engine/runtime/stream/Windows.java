package dev.weir.engine.runtime.stream;

import com.google.common.math.LongMath;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;

/**
 * The event-time windows that a moment belongs to, as Flink's table functions define them. All
 * times are microseconds.
 */
public record Windows(Kind kind, long step, long size, long offset) implements Serializable {
  private static final long HOUR = Duration.ofHours(1).toNanos() / 1000;

  /** Flink's four functions. */
  public enum Kind {
    TUMBLE,
    HOP,
    CUMULATE,
    /** Gives the moment and its gap, which the aggregate merges with its neighbours. */
    SESSION
  }

  /** From {@code start} up to, and not including, {@code end}. */
  public record Window(long start, long end) {}

  /**
   * Returns how a moment's other windows follow from its last, if they are evenly spaced in every
   * zone.
   */
  public Hops hops() {
    return kind == Kind.HOP && size % step == 0 && size <= HOUR
        ? new Hops((int) (size / step), step)
        : Hops.NONE;
  }

  /**
   * Returns a length such that moments between two of its multiples share their windows. Every
   * zone's offset is whole seconds.
   */
  public long sliceMicros() {
    return kind == Kind.SESSION
        ? 1
        : LongStream.of(step, size, Math.abs(offset), HOUR / 3600).reduce(0, LongMath::gcd);
  }

  /** A checkpoint holds this text. */
  @Override
  public String toString() {
    return kind + List.of(step, size, offset).toString();
  }

  /** Returns the windows, the one that ends last first. They are aligned to the zone's clock. */
  public List<Window> of(long time, ZoneId zone) {
    if (kind == Kind.SESSION) {
      return List.of(new Window(time, time + size));
    }
    long local = DateTimeUtils.fromUTCTime(time, zone.getId());
    // A day is 23 or 25 hours long when the clocks change, but an hour that repeats is two windows.
    LongUnaryOperator toInstant =
        size <= HOUR
            ? bound -> bound - (local - time)
            : bound -> DateTimeUtils.toUTCTime(bound, zone.getId());
    List<Window> windows = new ArrayList<>();
    long start = local - Math.floorMod(local - offset, kind == Kind.HOP ? step : size);
    for (long end = start + size; end > local; end -= step) {
      windows.add(
          new Window(
              toInstant.applyAsLong(kind == Kind.CUMULATE ? start : end - size),
              toInstant.applyAsLong(end)));
    }
    return Collections.unmodifiableList(windows);
  }
}
