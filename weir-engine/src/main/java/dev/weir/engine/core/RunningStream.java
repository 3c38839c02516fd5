package dev.weir.engine.core;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.engine.catalyst.stream.StreamRun;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** A stream as a job: any thread may look at it or stop it, and whoever runs it closes it. */
public final class RunningStream implements Closeable {
  private static final Duration BETWEEN_STOPS = Duration.ofMillis(100);

  private final Job job;
  private final StreamRun run;
  private final Closeable held;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final CompletableFuture<Void> over = new CompletableFuture<>();
  private volatile boolean stopped;

  RunningStream(Job job, StreamRun run, Closeable held) {
    this.job = job;
    this.run = run;
    this.held = held;
  }

  public Job job() {
    return job;
  }

  public StreamRun run() {
    return run;
  }

  /** Completes when a stream in the background has stopped or failed. */
  public CompletableFuture<Void> over() {
    return over;
  }

  public boolean isRunning() {
    return closed.getCount() > 0;
  }

  /** Lets the present batch end, and returns once the stream's name and checkpoint are free. */
  public void stop() throws IOException {
    stopped = true;
    // A run that had not quite started has missed the first call.
    boolean over = !isRunning();
    while (!over) {
      run.stop();
      over = Uninterruptibles.awaitUninterruptibly(closed, BETWEEN_STOPS);
    }
  }

  /** Gives up the present batch, which a later run does again. */
  public void stopNow() {
    stopped = true;
    try {
      run.interrupt();
    } catch (IOException stuck) {
      throw new UncheckedIOException(stuck);
    }
  }

  public void failIfStopped() {
    if (stopped) {
      throw new StreamStoppedException(job.name());
    }
  }

  @Override
  public void close() throws IOException {
    try {
      held.close();
    } finally {
      closed.countDown();
    }
  }
}
