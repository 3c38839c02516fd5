package dev.weir.engine.core;

import com.google.common.io.Closer;
import dev.weir.engine.catalyst.stream.StreamRun;
import dev.weir.lang.text.Span;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/** The streams that a session's scripts left running. */
public final class RunningStreams implements Closeable {
  private static final Duration TURN = Duration.ofMillis(100);

  private final Map<StreamRun, Span> running = new ConcurrentHashMap<>();

  public void add(StreamRun stream, Span statement) {
    running.put(stream, statement);
  }

  /**
   * Returns when all have stopped. The first to fail ends the wait, with what {@code explain} makes
   * of it.
   */
  public void awaitAll(BiFunction<RuntimeException, Span, RuntimeException> explain) {
    while (!running.isEmpty()) {
      running.forEach(
          (stream, statement) -> {
            try {
              if (stream.hasStoppedWithin(TURN)) {
                running.remove(stream);
              }
            } catch (RuntimeException failure) {
              running.remove(stream);
              throw explain.apply(failure, statement);
            }
          });
    }
  }

  @Override
  public void close() throws IOException {
    try (Closer closer = Closer.create()) {
      running.keySet().forEach(closer::register);
      running.clear();
    }
  }
}
