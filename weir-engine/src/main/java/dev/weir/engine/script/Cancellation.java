package dev.weir.engine.script;

import java.util.ArrayList;
import java.util.List;

/** Stops a script from another thread: its Spark jobs at once, and itself at the next statement. */
public final class Cancellation {
  private final List<Runnable> actions = new ArrayList<>();
  private volatile boolean cancelled;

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

  /** There is nothing left to stop. */
  synchronized void scriptEnded() {
    actions.clear();
  }
}
