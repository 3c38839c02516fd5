package dev.weir.server.work;

import dev.weir.engine.core.Job;
import dev.weir.lang.errors.Secrets;
import dev.weir.server.access.Identity;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One script from the moment that it is accepted. Any thread may look at it or stop it. */
public final class ScriptJob {
  /** A wait outside Spark, such as for a web server, ends only by an interrupt. */
  private static final Duration BEFORE_INTERRUPT = Duration.ofSeconds(3);

  private final Identity who;
  private final Job job;
  private final CompletableFuture<String> stopped = new CompletableFuture<>();
  private volatile Job.Steps steps = Job.Steps.NONE;
  private volatile Secrets secrets = new Secrets();
  private volatile int line;
  private volatile String activity = "";
  private volatile boolean isRunning;
  private @Nullable Thread thread;

  ScriptJob(Identity who, Job job) {
    this.who = who;
    this.job = job;
  }

  public Identity who() {
    return who;
  }

  public String id() {
    return job.id();
  }

  /** Returns it as far as it has come, without the secrets in its text. */
  public Job describe() {
    return job.shownAt(steps, secrets);
  }

  Job asAccepted() {
    return job;
  }

  public Secrets secrets() {
    return secrets;
  }

  public boolean isRunning() {
    return isRunning;
  }

  public int line() {
    return line;
  }

  public String activity() {
    return activity;
  }

  /** Takes the end of a sentence that starts with "the script". */
  public void stop(String reason) {
    if (stopped.complete(reason)) {
      CompletableFuture.delayedExecutor(BEFORE_INTERRUPT.toMillis(), TimeUnit.MILLISECONDS)
          .execute(this::interrupt);
    }
  }

  private synchronized void interrupt() {
    if (thread != null) {
      thread.interrupt();
    }
  }

  /** Completes with the reason, once it is told to stop. */
  CompletableFuture<String> stopped() {
    return stopped;
  }

  synchronized void started() {
    isRunning = true;
    thread = Thread.currentThread();
  }

  void maskWith(Secrets known) {
    secrets = known;
  }

  /** The thread goes on to other work, which must not get this job's interrupt. */
  synchronized void ended() {
    thread = null;
    Thread.interrupted();
  }

  void reached(int now, Job.Steps done) {
    line = now;
    steps = done;
  }

  void working(String now) {
    activity = now;
  }
}
