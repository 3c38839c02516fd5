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

  private record Failure(RuntimeException cause, Span statement) {}

  private final List<RunningStream> streams = new ArrayList<>();
  private final Set<Thread> watchers = ConcurrentHashMap.newKeySet();
  private final Queue<Failure> failures = new ConcurrentLinkedQueue<>();

  /** Lists a run under its name, or refuses it. Closing the result closes {@code held}. */
  public synchronized RunningStream add(StreamRun run, Closeable held, Caller caller) {
    String name = caller.streamName().orElseGet(() -> freeName(caller.statement()));
    if (find(name).isPresent()) {
      throw new StreamException(
          "a stream named '%s' is running already; set another streamName, or stop it with !kill"
              .formatted(name));
    }
    RunningStream stream = new RunningStream(caller.streamJob(name, run.id()), run, held);
    streams.add(stream);
    return stream;
  }

  private String freeName(Span statement) {
    String plain = "line-" + statement.position().line();
    return Stream.iterate(1, count -> count + 1)
        .map(count -> count == 1 ? plain : plain + "-" + count)
        .filter(name -> find(name).isEmpty())
        .findFirst()
        .orElseThrow();
  }

  private synchronized List<RunningStream> running() {
    streams.removeIf(stream -> !stream.isRunning());
    return List.copyOf(streams);
  }

  /** Returns them oldest first. */
  public List<Job> jobs() {
    return running().stream().map(RunningStream::job).toList();
  }

  public Optional<RunningStream> find(String nameOrId) {
    return running().stream()
        .filter(
            stream -> stream.job().name().equals(nameOrId) || stream.job().id().equals(nameOrId))
        .findFirst();
  }

  public String whyUnknown(String name) {
    return Suggestions.unknown("running stream", name, jobs().stream().map(Job::name).toList());
  }

  /** Takes over a stream that runs in the background. Its failure is kept for {@link #awaitAll}. */
  public void closeWhenStopped(RunningStream stream, Span statement) {
    Thread watcher = new Thread(() -> watch(stream, statement), "weir-stream-watcher");
    watcher.setDaemon(true);
    watchers.add(watcher);
    watcher.start();
  }

  private void watch(RunningStream stream, Span statement) {
    try (stream) {
      while (!stream.run().hasStoppedWithin(Duration.ofDays(1))) {
        // It may run for ever.
      }
    } catch (IOException failure) {
      failures.add(new Failure(new UncheckedIOException(failure), statement));
    } catch (RuntimeException failure) {
      failures.add(new Failure(failure, statement));
    } finally {
      watchers.remove(Thread.currentThread());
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
