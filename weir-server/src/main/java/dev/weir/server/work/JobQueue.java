package dev.weir.server.work;

import dev.weir.server.access.Refusal;
import dev.weir.server.config.Limits;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lets scripts run in the order they came, within the limits for all and for each user. */
public final class JobQueue {
  private final Limits limits;
  private final Set<ScriptJob> waiting = new LinkedHashSet<>();
  private final Set<ScriptJob> running = new LinkedHashSet<>();

  public JobQueue(Limits limits) {
    this.limits = limits;
  }

  /** Takes a job on, or refuses it at once. */
  synchronized void accept(ScriptJob job) {
    waiting.add(job);
    promote();
    if (waiting.contains(job)
        && (waiting.size() > limits.queued() || countOf(waiting, job) > limits.queuedPerUser())) {
      boolean isOwnFault = countOf(waiting, job) > limits.queuedPerUser();
      waiting.remove(job);
      throw Refusal.tooMany(
          isOwnFault
              ? "'%s' has %d scripts running and %d waiting, which is the limit"
                  .formatted(job.who().owner(), countOf(running, job), limits.queuedPerUser())
              : "the server has %d scripts waiting, which is its limit".formatted(limits.queued()));
    }
    var unused = job.stopped().thenRun(this::wake);
  }

  private synchronized void wake() {
    notifyAll();
  }

  /** Returns when the job may run, or has been stopped. */
  synchronized void awaitTurn(ScriptJob job) throws InterruptedException {
    while (waiting.contains(job) && !job.stopped().isDone()) {
      wait();
    }
  }

  synchronized void remove(ScriptJob job) {
    waiting.remove(job);
    running.remove(job);
    promote();
  }

  private void promote() {
    for (ScriptJob next : List.copyOf(waiting)) {
      if (running.size() < limits.running() && countOf(running, next) < limits.runningPerUser()) {
        waiting.remove(next);
        running.add(next);
        notifyAll();
      }
    }
  }

  private static long countOf(Set<ScriptJob> jobs, ScriptJob like) {
    return jobs.stream().filter(job -> job.who().owner().equals(like.who().owner())).count();
  }

  /** Returns the jobs of some owners: those that run, then those that wait. */
  public synchronized List<ScriptJob> jobs(Predicate<String> owners) {
    return Stream.concat(running.stream(), waiting.stream())
        .filter(job -> owners.test(job.who().owner()))
        .toList();
  }

  public synchronized int runningCount() {
    return running.size();
  }

  public synchronized int waitingCount() {
    return waiting.size();
  }
}
