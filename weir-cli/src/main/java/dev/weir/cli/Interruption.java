package dev.weir.cli;

import com.google.common.io.Closer;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.engine.core.RunningStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jline.utils.Signals;

/**
 * Ctrl-C, or a request to terminate: the streams end their present batch, and then the process
 * ends. A shutdown hook could not do this, since Spark's own runs beside it.
 */
final class Interruption {
  /** As a shell reports them: 128 and the signal's number. */
  private static final Map<String, Integer> EXIT_STATUSES = Map.of("INT", 130, "TERM", 143);

  /** A script that was only waiting for its streams ends by itself in this time. */
  private static final Duration FOR_SCRIPT_TO_END = Duration.ofSeconds(2);

  private final Terminal terminal;
  private final Supplier<List<RunningStream>> streams;
  private final AtomicInteger status = new AtomicInteger();

  Interruption(Terminal terminal, Supplier<List<RunningStream>> streams) {
    this.terminal = terminal;
    this.streams = streams;
  }

  void listen() {
    EXIT_STATUSES.forEach((signal, exit) -> Signals.register(signal, () -> handle(exit)));
  }

  /** Returns the exit status that a signal asked for, or zero. */
  int status() {
    return status.get();
  }

  /** Each signal has a thread of its own. */
  private void handle(int exit) {
    List<RunningStream> running = streams.get();
    if (status.compareAndSet(0, exit) && !running.isEmpty()) {
      terminal.err().println("note: stopping after the present batch; Ctrl-C again stops at once");
      try (Closer closer = Closer.create()) {
        running.forEach(stream -> closer.register(stream::stop));
      } catch (IOException stuck) {
        terminal.err().println("error: " + stuck.getMessage());
      }
      Uninterruptibles.sleepUninterruptibly(FOR_SCRIPT_TO_END);
    }
    // Spark now stops under whatever still runs, and those failures mean nothing.
    terminal.silence();
    System.exit(exit);
  }
}
