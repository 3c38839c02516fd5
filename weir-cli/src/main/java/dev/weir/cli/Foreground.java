package dev.weir.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.engine.core.RunningStream;
import dev.weir.engine.script.Cancellation;
import dev.weir.engine.script.Progress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The input that a shell is running, and what Ctrl-C does to it. */
final class Foreground implements Progress {
  private static final int INTERRUPTED = 130;
  private static final int PRESSES_TO_LEAVE = 3;

  private final Terminal terminal;
  private final AtomicInteger presses = new AtomicInteger();
  private volatile @Nullable Runnable cancel;
  private volatile @Nullable RunningStream result;

  Foreground(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void scriptStarted(Cancellation cancellation) {
    cancelledBy(cancellation::cancel);
  }

  void cancelledBy(Runnable action) {
    cancel = action;
    if (presses.get() > 0) {
      action.run();
    }
  }

  @Override
  public void notice(int line, String message) {
    terminal.err().println("note: " + message);
  }

  @Override
  public void resultFollows(RunningStream stream) {
    result = stream;
  }

  /** A stream that was selected prints its changes until Ctrl-C. */
  void awaitResult() {
    RunningStream stream = result;
    while (stream != null && stream.isRunning()) {
      if (presses.get() > 0) {
        stream.stopNow();
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
  }

  /** A loop inside a library cannot be cancelled, so there is a way out. */
  void interrupt() {
    int count = presses.incrementAndGet();
    if (count == PRESSES_TO_LEAVE) {
      terminal.silence();
      System.exit(INTERRUPTED);
    }
    if (count == PRESSES_TO_LEAVE - 1) {
      terminal.err().println("note: still stopping; Ctrl-C again leaves the shell");
    }
    Runnable running = cancel;
    if (running != null) {
      running.run();
    }
  }
}
