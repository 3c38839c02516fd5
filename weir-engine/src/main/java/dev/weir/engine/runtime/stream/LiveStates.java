package dev.weir.engine.runtime.stream;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The states that one run of a stream keeps in one JVM. It travels as a broadcast, so each executor
 * has its own until the run ends. Losing it costs only a reload from the checkpoint.
 */
public final class LiveStates implements Serializable {
  /**
   * A partition's state after a batch.
   *
   * @param loader of the user's classes in it, which an executor may replace
   * @param snapshot the batch of its latest snapshot
   * @param changeBytes what reading the files since then would cost
   */
  record Held(
      KeyedState state,
      long batch,
      ClassLoader loader,
      long snapshot,
      long snapshotBytes,
      long changeBytes) {}

  private transient @Nullable Map<String, Held> byFolder;

  /** A task takes its state out while it works, so a task that fails leaves none half changed. */
  synchronized @Nullable Held take(String folder) {
    return byFolder == null ? null : byFolder.remove(folder);
  }

  synchronized void put(String folder, Held held) {
    if (byFolder == null) {
      byFolder = new HashMap<>();
    }
    byFolder.put(folder, held);
  }
}
