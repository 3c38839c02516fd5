package dev.weir.server.work;

import dev.weir.engine.Session;
import dev.weir.engine.core.RunningStream;
import dev.weir.engine.script.Progress;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Writes a script's notices, and how its streams end, to its owner's log. */
class LoggedProgress implements Progress {
  private final UserLogs logs;
  private final String owner;
  private final String job;
  private final Session session;
  private final Map<RunningStream, CompletableFuture<Optional<RuntimeException>>> ends =
      new ConcurrentHashMap<>();

  LoggedProgress(UserLogs logs, String owner, String job, Session session) {
    this.logs = logs;
    this.owner = owner;
    this.job = job;
    this.session = session;
  }

  @Override
  public void notice(int line, String message) {
    logs.add(owner, job, session.secrets().mask("line " + line + ": " + message));
  }

  @Override
  public void streamStarted(RunningStream stream) {
    var unused = endOf(stream);
  }

  /** Completes when a stream in the background has ended, with its failure if it had one. */
  final CompletableFuture<Optional<RuntimeException>> endOf(RunningStream stream) {
    return ends.computeIfAbsent(
        stream, first -> stream.over().thenApply(ignored -> report(stream)));
  }

  private Optional<RuntimeException> report(RunningStream stream) {
    Optional<RuntimeException> failure = session.takeFailureOf(stream);
    failure.ifPresent(cause -> {
      String message =
          "the stream '%s' of %s has failed\n%s"
              .formatted(stream.job().name(), owner, Failure.of(cause, session.secrets()).text());
      logs.add(owner, job, message);
      logs.warn(message);
    });
    return failure;
  }
}
