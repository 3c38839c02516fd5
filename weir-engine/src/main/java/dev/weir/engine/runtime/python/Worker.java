package dev.weir.engine.runtime.python;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.time.DurationFormatUtils;
import org.apache.spark.TaskKilledException;

/**
 * One Python process, which answers one request at a time. A thread of its own works the pipes,
 * since a thread that is blocked on a pipe can be neither interrupted nor timed out.
 */
public final class Worker implements AutoCloseable {
  /** The working directory goes last, so that no file in it hides a library. */
  private static final String BOOT =
      "import sys; sys.path[:] = [p for p in sys.path if p] + [sys.argv[1], ''];"
          + " from weir_worker.main import main; main()";

  private static final String GREETING = "weir-worker";
  private static final Duration LEAST_TIME_TO_START = Duration.ofMinutes(1);
  private static final Duration TIME_TO_END = Duration.ofSeconds(5);
  private static final int SIGNALLED = 128;
  private static final int KILLED = SIGNALLED + 9;

  private final Program program;
  private final Process process;
  private final DataOutputStream requests;
  private final DataInputStream replies;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("weir-python").factory());
  private boolean greeted;

  /** Starts the process. It needs {@link #setUp} next. */
  public Worker(Program program) {
    this.program = program;
    try {
      process =
          new ProcessBuilder(program.interpreter(), "-B", "-c", BOOT, enginesJar())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
    } catch (IOException failure) {
      throw new PythonException(
          "cannot run the Python interpreter '%s': %s"
              .formatted(
                  program.interpreter(),
                  ExceptionUtils.getRootCauseMessage(failure)
                      .replaceFirst(".*error.\\s*\\d+,? ", "")),
          "install Python 3, as with: apt install python3",
          "or name an interpreter with pythonExec=\"...\"");
    }
    requests = new DataOutputStream(process.getOutputStream());
    replies = new DataInputStream(process.getInputStream());
  }

  private static String enginesJar() throws IOException {
    try {
      return Path.of(Worker.class.getProtectionDomain().getCodeSource().getLocation().toURI())
          .toString();
    } catch (URISyntaxException malformed) {
      throw new IOException(malformed);
    }
  }

  /** A request that is under way. */
  static final class Pending {
    private final long startNanos = System.nanoTime();
    private final CompletableFuture<Message> reply;
    private final CompletableFuture<Message> settled;
    private final Duration limit;
    private long endNanos;

    private Pending(
        CompletableFuture<Message> reply, Duration limit, Runnable answered, Runnable failed) {
      this.reply = reply.orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS);
      this.limit = limit;
      this.settled =
          this.reply.whenComplete((answer, failure) -> {
            endNanos = System.nanoTime();
            (failure == null ? answered : failed).run();
          });
    }

    /** Returns how much of its time limit it took, once it has been awaited. */
    double shareOfLimit() {
      return (double) (endNanos - startNanos) / (double) limit.toNanos();
    }

    Message await() {
      Message answer;
      try {
        answer = settled.get();
      } catch (InterruptedException interrupted) {
        cancel();
        Thread.currentThread().interrupt();
        throw new TaskKilledException("interrupted while waiting for Python");
      } catch (ExecutionException failure) {
        if (failure.getCause() instanceof TimeoutException) {
          throw new PythonException(
              "Python gave no answer within %s, and was stopped".formatted(inWords(limit)),
              "the option timeout sets this limit, as in timeout=\"30 minutes\"");
        }
        throw ExceptionUtils.asRuntimeException(failure.getCause());
      }
      JsonNode header = answer.header();
      if (header.has("error")) {
        throw PythonException.reportedIn(header);
      }
      return answer;
    }

    /** Ends the worker, unless it has answered. */
    void cancel() {
      reply.cancel(false);
    }

    private static String inWords(Duration time) {
      return time.toMillisPart() == 0
          ? DurationFormatUtils.formatDurationWords(time.toMillis(), true, true)
          : time.toMillis() + " ms";
    }
  }

  /** Loads the program, and returns what it says of itself. */
  public JsonNode setUp() {
    Duration limit = ObjectUtils.max(program.timeout(), LEAST_TIME_TO_START);
    return send(program.setup(), limit, () -> {}).await().header();
  }

  public Message ask(Message request) {
    return send(request, () -> {}).await();
  }

  Pending send(Message request, Runnable whenFree) {
    return send(request, program.timeout(), whenFree);
  }

  private Pending send(Message request, Duration limit, Runnable whenFree) {
    return new Pending(
        CompletableFuture.supplyAsync(() -> exchange(request), thread),
        limit,
        whenFree,
        this::close);
  }

  @SuppressWarnings("deprecation") // readLine takes bytes for characters, which suits a greeting.
  private Message exchange(Message request) {
    try {
      // An environment's start-up hooks may print before the worker has its output to itself.
      while (!greeted) {
        String line = replies.readLine();
        if (line == null) {
          throw new EOFException();
        }
        greeted = line.equals(GREETING);
      }
      request.write(requests);
      return Message.read(replies);
    } catch (IOException broken) {
      throw death();
    }
  }

  private PythonException death() {
    int status = hasEnded() ? process.exitValue() : KILLED;
    String how =
        status > SIGNALLED ? "by signal " + (status - SIGNALLED) : "with exit status " + status;
    if (!greeted) {
      return new PythonException(
          "'%s' ended %s before it ran any code".formatted(program.interpreter(), how),
          "pythonExec must name an interpreter of Python 3.9 or later");
    }
    String message = "the Python process ended " + how;
    return status == KILLED
        ? new PythonException(
            message,
            "the system may have run out of memory",
            "keep less in memory, or leave Python more: WEIR_JAVA_OPTS=-Xmx4g")
        : new PythonException(message);
  }

  private boolean hasEnded() {
    try {
      Uninterruptibles.getUninterruptibly(process.onExit(), TIME_TO_END);
      return true;
    } catch (ExecutionException | TimeoutException running) {
      return false;
    }
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Runs a check again and again between requests, for as long as the worker lives. */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing cancels it.
  void repeat(Runnable check, Duration interval) {
    thread.scheduleWithFixedDelay(
        check, interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** The signal reaches a supervisor, which kills the worker and all that it has started. */
  @Override
  public void close() {
    thread.shutdown();
    process.destroy();
    if (!hasEnded()) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
