package dev.weir.engine.runtime.python;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * The workers of one program in one JVM. It travels as a broadcast, so each executor has its own,
 * which outlasts tasks and statements. It grows to as many workers as are busy at once.
 */
public final class Workers implements Serializable {
  private static final Duration LONGEST_REST = Duration.ofMinutes(5);

  private record Resting(Worker worker, long sinceNanos) {}

  private final Program program;
  private final transient Set<Worker> all = ConcurrentHashMap.newKeySet();
  private final transient Deque<Resting> resting = new ConcurrentLinkedDeque<>();

  public Workers(Program program) {
    this.program = program;
  }

  private Object readResolve() {
    return new Workers(program);
  }

  /** Starts a worker, and returns what the program says of itself. */
  public JsonNode describe() {
    Worker worker = new Worker(program);
    JsonNode description = enlist(worker);
    rest(worker);
    return description;
  }

  Worker.Pending send(Message request) {
    Worker worker = take();
    return worker.send(request, () -> rest(worker));
  }

  private Worker take() {
    for (Resting next = resting.poll(); next != null; next = resting.poll()) {
      if (next.worker.isAlive()) {
        return next.worker;
      }
      dismiss(next.worker);
    }
    Worker worker = new Worker(program);
    enlist(worker);
    return worker;
  }

  private JsonNode enlist(Worker worker) {
    all.removeIf(other -> !other.isAlive());
    all.add(worker);
    try {
      worker.repeat(this::dismissRested, LONGEST_REST.dividedBy(5));
      return worker.setUp();
    } catch (RuntimeException failure) {
      dismiss(worker);
      throw failure;
    }
  }

  /** The latest to rest works next, so that spare ones rest long enough to be dismissed. */
  private void rest(Worker worker) {
    resting.push(new Resting(worker, System.nanoTime()));
  }

  private void dismissRested() {
    for (Resting each : List.copyOf(resting)) {
      if (System.nanoTime() - each.sinceNanos > LONGEST_REST.toNanos() && resting.remove(each)) {
        dismiss(each.worker);
      }
    }
  }

  private void dismiss(Worker worker) {
    all.remove(worker);
    worker.close();
  }

  /** Ends every worker, the busy ones too. */
  public void dismissAll() {
    resting.clear();
    all.forEach(this::dismiss);
  }
}
