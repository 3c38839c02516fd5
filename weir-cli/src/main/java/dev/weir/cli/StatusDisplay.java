package dev.weir.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.engine.catalyst.stream.StreamStatus;
import dev.weir.engine.core.RunningStream;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Keeps the live line up to date with the statement and the streams that run, until it is closed.
 */
final class StatusDisplay implements AutoCloseable {
  private static final Duration BETWEEN_DRAWINGS = Duration.ofMillis(250);

  private final CountDownLatch closing = new CountDownLatch(1);
  private final Thread painter;

  StatusDisplay(LiveLine line, Supplier<String> activity, Supplier<List<RunningStream>> streams) {
    painter =
        Thread.ofPlatform()
            .daemon()
            .name("weir-live-line")
            .start(() -> paint(line, activity, streams));
  }

  private void paint(
      LiveLine line, Supplier<String> activity, Supplier<List<RunningStream>> streams) {
    try {
      while (!Uninterruptibles.awaitUninterruptibly(closing, BETWEEN_DRAWINGS)) {
        line.show(
            Stream.concat(
                    Stream.of(activity.get()).filter(text -> !text.isEmpty()),
                    streams.get().stream()
                        .map(stream -> describe(stream.job().name(), stream.run().status())))
                .collect(joining(" | ")));
      }
      line.show("");
    } catch (IOException terminalGone) {
      // The streams run on without it.
    }
  }

  static String describe(String name, StreamStatus status) {
    return String.format(
        Locale.ROOT,
        "%s: %,.0f rows/s%s, %,d keys, %,d late",
        name,
        status.rowsPerSecond(),
        status
            .watermark()
            .map(time -> ", watermark " + time.truncatedTo(ChronoUnit.SECONDS))
            .orElse(""),
        status.stateKeys(),
        status.lateRows());
  }

  @Override
  public void close() {
    closing.countDown();
    Uninterruptibles.joinUninterruptibly(painter);
  }
}
