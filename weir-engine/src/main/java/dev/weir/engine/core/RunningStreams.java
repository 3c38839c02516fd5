package dev.weir.engine.core;

import com.google.common.io.Closer;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.engine.catalyst.stream.StreamRun;
import dev.weir.engine.runtime.stream.StreamException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.text.Span;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A session's streams: those in the background, and those that a statement is waiting for. */
public final class RunningStreams implements Closeable {
  private static final Duration TURN = Duration.ofMillis(50);

  private record Failure(RunningStream stream, RuntimeException cause, Span statement) {}

  private final List<RunningStream> streams = new ArrayList<>();
  private final Set<Thread> watchers = ConcurrentHashMap.newKeySet();
  private final Queue<Failure> failures = new ConcurrentLinkedQueue<>();

  /** Lists a run under its name, or refuses it. Closing the result closes {@code held}. */
  public RunningStream add(StreamRun run, Closeable held, Caller caller) {
    caller.host().admitStream();
    return add(run, held, caller, caller.host().streams());
  }

  /** The others were listed before this lock was taken, since that takes their sessions' locks. */
  private synchronized RunningStream add(
      StreamRun run, Closeable held, Caller caller, List<RunningStream> others) {
    List<String> taken =
        Stream.concat(running().stream(), others.stream())
            .map(other -> other.job().name())
            .toList();
    String name = caller.streamName().orElseGet(() -> freeName(caller.statement(), taken));
    if (taken.contains(name)) {
      throw new StreamException(
          "a stream named '%s' is running already; set another streamName, or stop it with !kill"
              .formatted(name));
    }
    RunningStream stream = new RunningStream(caller.streamJob(name, run.id()), run, held);
    streams.add(stream);
    return stream;
  }

  private static String freeName(Span statement, List<String> taken) {
    String plain = "line-" + statement.position().line();
    return Stream.iterate(1, count -> count + 1)
        .map(count -> count == 1 ? plain : plain + "-" + count)
        .filter(name -> !taken.contains(name))
        .findFirst()
        .orElseThrow();
  }

  /** Returns them oldest first. */
  public synchronized List<RunningStream> running() {
    streams.removeIf(stream -> !stream.isRunning());
    return List.copyOf(streams);
  }

  /** Adds the streams of the user's other sessions. */
  public List<RunningStream> andThoseOf(Host host) {
    return Stream.concat(running().stream(), host.streams().stream()).distinct().toList();
  }

  public List<Job> jobs() {
    return running().stream().map(RunningStream::job).toList();
  }

  public Optional<RunningStream> find(String nameOrId) {
    return running().stream().filter(stream -> stream.job().isCalled(nameOrId)).findFirst();
  }

  public String whyUnknown(String name) {
    return Suggestions.unknown("running stream", name, jobs().stream().map(Job::name).toList());
  }

  /** Takes over a stream that runs in the background. Its failure is kept for {@link #awaitAll}. */
  public void closeWhenStopped(RunningStream stream, Span statement) {
    Thread watcher =
        Thread.ofPlatform()
            .daemon()
            .name("weir-stream-watcher")
            .unstarted(() -> watch(stream, statement));
    watchers.add(watcher);
    watcher.start();
  }

  private void watch(RunningStream stream, Span statement) {
    try (stream) {
      while (!stream.run().hasStoppedWithin(Duration.ofDays(1))) {
        // It may run for ever.
      }
    } catch (IOException failure) {
      failures.add(new Failure(stream, new UncheckedIOException(failure), statement));
    } catch (RuntimeException failure) {
      failures.add(new Failure(stream, failure, statement));
    } finally {
      watchers.remove(Thread.currentThread());
      stream.over().complete(null);
    }
  }

  /**
   * Returns when all in the background have stopped. The first to fail ends the wait, with what
   * {@code explain} makes of it.
   */
  public void awaitAll(BiFunction<RuntimeException, Span, RuntimeException> explain) {
    while (!watchers.isEmpty() && failures.isEmpty()) {
      Uninterruptibles.sleepUninterruptibly(TURN);
    }
    failIfAnyFailed(explain);
  }

  /** Returns a stream's failure, which is then thrown nowhere else. */
  public Optional<RuntimeException> takeFailureOf(
      RunningStream stream, BiFunction<RuntimeException, Span, RuntimeException> explain) {
    Optional<Failure> own =
        failures.stream().filter(failure -> failure.stream.equals(stream)).findFirst();
    own.ifPresent(failures::remove);
    return own.map(failure -> explain.apply(failure.cause, failure.statement));
  }

  public void failIfAnyFailed(BiFunction<RuntimeException, Span, RuntimeException> explain) {
    Failure first = failures.poll();
    if (first != null) {
      throw explain.apply(first.cause, first.statement);
    }
  }

  @Override
  public void close() throws IOException {
    try (Closer closer = Closer.create()) {
      running().forEach(stream -> closer.register(stream::stop));
    }
  }
}
