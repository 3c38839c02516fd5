package dev.weir.engine.script;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Stops a script from another thread: its Spark jobs at once, and itself at the next statement. */
public final class Cancellation {
  private static final Duration BEFORE_INTERRUPT = Duration.ofSeconds(3);

  private final List<Runnable> actions = new ArrayList<>();
  private volatile boolean cancelled;
  private boolean hasEnded;
  private boolean hasInterrupted;

  /** Interrupts the calling thread if the script outlasts its cancel, as in a function's loop. */
  void scriptStarted() {
    Thread running = Thread.currentThread();
    whenCancelled(() ->
        CompletableFuture.delayedExecutor(BEFORE_INTERRUPT.toMillis(), TimeUnit.MILLISECONDS)
            .execute(() -> interrupt(running)));
  }

  private synchronized void interrupt(Thread running) {
    if (!hasEnded) {
      hasInterrupted = true;
      running.interrupt();
    }
  }

  /** Streams that the script left running in the background go on. */
  public void cancel() {
    List<Runnable> due;
    synchronized (this) {
      cancelled = true;
      due = List.copyOf(actions);
      actions.clear();
    }
    due.forEach(Runnable::run);
  }

  public boolean isCancelled() {
    return cancelled;
  }

  /** Runs the action at once if it has been cancelled already. */
  void whenCancelled(Runnable action) {
    synchronized (this) {
      if (!cancelled) {
        actions.add(action);
        return;
      }
    }
    action.run();
  }

  /** There is nothing left to stop, and the thread's next work must not get the interrupt. */
  synchronized void scriptEnded() {
    actions.clear();
    hasEnded = true;
    if (hasInterrupted) {
      Thread.interrupted();
    }
  }
}
