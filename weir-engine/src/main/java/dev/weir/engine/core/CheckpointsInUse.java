package dev.weir.engine.core;

import dev.weir.engine.runtime.stream.StreamException;
import java.io.Closeable;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** The checkpoints of an engine's running streams. Spark would stop the older of two quietly. */
public final class CheckpointsInUse {
  private final Set<Path> taken = ConcurrentHashMap.newKeySet();

  /** Holds a checkpoint until the result is closed, or refuses it. */
  public Closeable take(String location, Configuration hadoop) throws IOException {
    Path written = new Path(location);
    Path folder = written.getFileSystem(hadoop).makeQualified(written);
    if (!taken.add(folder)) {
      throw new StreamException(
          "a running stream is using the checkpoint %s; stop it with !kill, or give this one another checkpointLocation"
              .formatted(location));
    }
    return () -> taken.remove(folder);
  }
}
