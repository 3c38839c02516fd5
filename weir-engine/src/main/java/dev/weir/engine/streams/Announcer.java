package dev.weir.engine.streams;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.engine.core.StreamListener;
import java.io.Closeable;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryListener;
import org.jspecify.annotations.Nullable;

/** Tells a stream's listeners of its events, in order, without holding up the stream or Spark. */
final class Announcer extends StreamingQueryListener implements Closeable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final int MOST_WAITING = 100;

  private final List<StreamListener> listeners;
  private @Nullable SparkSession session;
  private final CountDownLatch ended = new CountDownLatch(1);
  private final ThreadPoolExecutor sender =
      new ThreadPoolExecutor(0, 1, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>());
  private volatile String stream = "";
  private volatile boolean started;

  Announcer(List<StreamListener> listeners) {
    this.listeners = listeners;
  }

  /** The session is the stream's own, so no other stream is heard. */
  void listenTo(String name, SparkSession own) {
    if (!listeners.isEmpty()) {
      stream = name;
      session = own;
      own.streams().addListener(this);
    }
  }

  private void announce(String event, String json) {
    sender.execute(() -> listeners.forEach(listener -> listener.heard(stream, event, json)));
  }

  @Override
  public void onQueryStarted(QueryStartedEvent event) {
    started = true;
    announce("started", "{}");
  }

  @Override
  public void onQueryProgress(QueryProgressEvent event) {
    if (sender.getQueue().size() < MOST_WAITING) {
      announce("progress", event.progress().json());
    }
  }

  @Override
  public void onQueryTerminated(QueryTerminatedEvent event) {
    announce("terminated", "{}");
    ended.countDown();
  }

  /** Waits for the last events, which would be lost if the process ended first. */
  @Override
  public void close() {
    if (started && !Uninterruptibles.awaitUninterruptibly(ended, PATIENCE)) {
      // Spark drops events when its queue is full.
      announce("terminated", "{}");
    }
    if (session != null) {
      session.streams().removeListener(this);
    }
    MoreExecutors.shutdownAndAwaitTermination(sender, PATIENCE.multipliedBy(2));
  }
}
