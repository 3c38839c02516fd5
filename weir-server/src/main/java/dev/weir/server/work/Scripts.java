package dev.weir.server.work;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.weir.engine.Request;
import dev.weir.engine.Session;
import dev.weir.engine.core.Job;
import dev.weir.engine.core.RunningStream;
import dev.weir.engine.script.Cancellation;
import dev.weir.engine.script.Progress;
import dev.weir.server.state.AuditLog;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;

/** Runs users' scripts as jobs: in their turn, in their owner's session, and on the record. */
public final class Scripts {
  private static final int LONGEST_RECORDED_SCRIPT = 1 << 20;

  /** What is done with a script. */
  @FunctionalInterface
  public interface Work {
    void in(Session session, Request request);
  }

  /** Hears how each job came out: succeeded, failed, denied or stopped. */
  @FunctionalInterface
  public interface Outcomes {
    void add(String outcome, Duration took);
  }

  private final Sessions sessions;
  private final JobQueue queue;
  private final Hosts hosts;
  private final UserLogs logs;
  private final AuditLog audit;
  private final Outcomes outcomes;

  public Scripts(
      Sessions sessions,
      JobQueue queue,
      Hosts hosts,
      UserLogs logs,
      AuditLog audit,
      Outcomes outcomes) {
    this.sessions = sessions;
    this.queue = queue;
    this.hosts = hosts;
    this.logs = logs;
    this.audit = audit;
    this.outcomes = outcomes;
  }

  /** Takes a script on, or throws a {@link Refusal}. The result must then be run. */
  public Accepted accept(Submission script) {
    Job description =
        new Job(
            script.who().owner(),
            script.jobType(),
            script.jobName(),
            script.source().content(),
            UUID.randomUUID().toString(),
            Job.Steps.NONE,
            Instant.now(),
            script.timeoutMillis());
    Accepted accepted = new Accepted(script, new ScriptJob(script.who(), description));
    if (!accepted.onlyControls) {
      queue.accept(accepted.job);
    }
    return accepted;
  }

  /** A script that has its place in the queue. */
  public final class Accepted {
    private final Submission script;
    private final ScriptJob job;
    private final boolean onlyControls;
    private boolean isRecorded;
    private Optional<RunningStream> result = Optional.empty();

    private Accepted(Submission script, ScriptJob job) {
      this.script = script;
      this.job = job;
      this.onlyControls = script.onlyControls();
    }

    public ScriptJob job() {
      return job;
    }

    /** Waits for its turn, does the work in this thread, and returns why it failed if it did. */
    public Optional<Failure> run(Progress listener, Work work) {
      long start = System.nanoTime();
      CompletableFuture<Void> over = new CompletableFuture<>();
      if (script.timeoutMillis() > 0 && !script.jobType().equals("stream")) {
        var unused =
            over.orTimeout(script.timeoutMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(late -> {
                  job.stop("was stopped by its timeout of " + script.timeoutMillis() + " ms");
                  return null;
                });
      }
      Optional<Throwable> thrown = Optional.empty();
      try {
        queue.awaitTurn(job);
        perform(listener, work);
      } catch (Exception | StackOverflowError | OutOfMemoryError | LinkageError failure) {
        thrown = Optional.of(failure);
      } finally {
        over.complete(null);
        job.ended();
        queue.remove(job);
      }
      Optional<Failure> failure =
          thrown.map(cause ->
              job.stopped().isDone()
                  ? Failure.stopped(job.stopped().join(), cause, job.secrets())
                  : Failure.of(cause, job.secrets()));
      record(failure, Duration.ofNanos(System.nanoTime() - start));
      return failure;
    }

    private void perform(Progress listener, Work work) {
      if (job.stopped().isDone()) {
        throw new CancellationException();
      }
      job.started();
      try (Sessions.Lease lease =
          script.inCopy() ? sessions.copyOf(script.who()) : sessions.of(script.who())) {
        Session session = script.conversation().map(lease::conversation).orElseGet(lease::session);
        job.maskWith(session.secrets());
        Watcher watcher = new Watcher(listener, session);
        work.in(
            session,
            new Request(
                script.source(),
                script.variables(),
                script.clock(),
                watcher,
                hosts.of(script, job)));
        result.ifPresent(watcher::follow);
      }
    }

    /** Its text is recorded once the check has shown which values in it are secret. */
    private void recordStart() {
      if (!isRecorded
          && !(onlyControls && !script.source().content().strip().startsWith("!kill"))) {
        isRecorded = true;
        Job shown = job.describe();
        audit.record(
            "script",
            script.who(),
            ImmutableMap.of(
                "job", shown.id(),
                "jobName", shown.name(),
                "variables", Maps.transformValues(script.variables(), job.secrets()::mask),
                "script", StringUtils.abbreviate(shown.content(), LONGEST_RECORDED_SCRIPT)));
      }
    }

    private void record(Optional<Failure> failure, Duration took) {
      List<String> denials = failure.map(Failure::denials).orElse(List.of());
      if (onlyControls && denials.isEmpty()) {
        return;
      }
      String outcome =
          failure.isEmpty()
              ? "succeeded"
              : !denials.isEmpty() ? "denied" : job.stopped().isDone() ? "stopped" : "failed";
      recordStart();
      audit.record(
          outcome,
          script.who(),
          ImmutableMap.of("job", job.id(), "ms", took.toMillis(), "denials", denials));
      logs.add(
          script.who().owner(),
          job.id(),
          failure.map(Failure::text).orElse("finished in " + took.toMillis() + " ms"));
      outcomes.add(outcome, took);
    }

    /**
     * Keeps the job and the user's log up to date. A stream goes on talking to it after the script.
     */
    private final class Watcher extends LoggedProgress {
      private final Progress listener;

      Watcher(Progress listener, Session session) {
        super(logs, script.who().owner(), job.id(), session);
        this.listener = listener;
      }

      @Override
      public void scriptStarted(Cancellation cancellation) {
        var unused = job.stopped().thenRun(cancellation::cancel);
      }

      @Override
      public void scriptChecked() {
        recordStart();
      }

      @Override
      public void statementStarted(int line, Job.Steps steps) {
        job.reached(line, steps);
      }

      @Override
      public void statementEnded(int line, Duration took) {
        listener.statementEnded(line, took);
      }

      @Override
      public void notice(int line, String message) {
        super.notice(line, message);
        listener.notice(line, job.secrets().mask(message));
      }

      @Override
      public void working(String activity) {
        job.working(activity);
      }

      @Override
      public void streamStarted(RunningStream stream) {
        super.streamStarted(stream);
        listener.streamStarted(stream);
      }

      @Override
      public void resultFollows(RunningStream stream) {
        result = Optional.of(stream);
      }

      /** A stream that was selected lasts as long as its call. */
      void follow(RunningStream stream) {
        CompletableFuture<Optional<RuntimeException>> end = endOf(stream);
        CompletableFuture.anyOf(end, job.stopped()).join();
        stream.stopNow();
        if (job.stopped().isDone()) {
          throw new CancellationException();
        }
        end.join()
            .ifPresent(failure -> {
              throw failure;
            });
      }
    }
  }
}
