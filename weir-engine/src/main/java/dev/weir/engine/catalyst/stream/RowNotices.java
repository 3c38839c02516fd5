package dev.weir.engine.catalyst.stream;

import dev.weir.engine.runtime.stream.NewestTimes;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.commons.lang3.time.DurationFormatUtils;

/** Tells the user of the rows that a run's watermarks pass over. */
final class RowNotices {
  private final Consumer<String> notices;
  private final String lateFate;
  private final AtomicLong lateRows = new AtomicLong();

  RowNotices(Consumer<String> notices, StreamSettings settings) {
    this.notices = notices;
    this.lateFate = settings.sidePath().isPresent() ? "sent to the side path" : "dropped";
  }

  /** Tells of a batch's times that are null or too far ahead, and clears them for the next. */
  void takeStrayTimes(NewestTimes times) {
    if (times.tooFarAhead() > 0) {
      notices.accept(
          "rows more than %s ahead of the clock, which did not move the watermark: %d"
              .formatted(
                  DurationFormatUtils.formatDurationWords(times.mostAhead().toMillis(), true, true),
                  times.tooFarAhead()));
    }
    if (times.missing() > 0) {
      notices.accept("rows whose event time is null, which lie in no window: " + times.missing());
    }
    times.reset();
  }

  void addLateRows(long inBatch) {
    if (inBatch > 0) {
      notices.accept(
          "late rows %s: %d in this batch, %d since the start"
              .formatted(lateFate, inBatch, lateRows.addAndGet(inBatch)));
    }
  }

  long lateRows() {
    return lateRows.get();
  }

  /** Comes when the run has stopped. */
  void sumUp() {
    long late = lateRows.getAndSet(0);
    if (late > 0) {
      notices.accept("the stream has stopped; late rows %s: %d".formatted(lateFate, late));
    }
  }
}
