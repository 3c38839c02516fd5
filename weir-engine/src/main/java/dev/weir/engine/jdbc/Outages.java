package dev.weir.engine.jdbc;

import com.google.common.base.Stopwatch;
import dev.weir.engine.runtime.jdbc.Database;
import dev.weir.engine.runtime.jdbc.DatabaseException;
import java.io.IOException;
import java.time.Duration;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Lets a stream's batch outlast a restart of its database. */
final class Outages {
  private static final Duration LONGEST = Duration.ofMinutes(2);
  private static final Duration BETWEEN_TRIES = Duration.ofSeconds(1);

  private Outages() {}

  /**
   * Does the work again while its connection is lost, or it loses a deadlock. A lost commit may
   * have happened all the same, so the work must look that up in {@link Commits}.
   */
  static void outlasting(Database database, String failed, Database.Work<?> work)
      throws IOException {
    Stopwatch down = Stopwatch.createUnstarted();
    while (true) {
      try {
        database.using(failed, work);
        return;
      } catch (DatabaseException failure) {
        if (!(failure.isOutage() || failure.isDeadlock())
            || down.elapsed().compareTo(LONGEST) > 0) {
          throw failure;
        }
      }
      if (!down.isRunning()) {
        down.start();
      }
      try {
        Thread.sleep(BETWEEN_TRIES.toMillis());
      } catch (InterruptedException stopped) {
        Thread.currentThread().interrupt();
        throw ExceptionUtils.asRuntimeException(stopped);
      }
    }
  }
}
