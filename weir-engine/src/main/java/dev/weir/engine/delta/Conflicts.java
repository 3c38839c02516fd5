package dev.weir.engine.delta;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.engine.catalyst.SparkFailure;
import java.io.IOException;
import java.time.Duration;
import java.util.ConcurrentModificationException;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Runs a write again when another writer's commit has made it fail. It has then changed nothing.
 */
final class Conflicts {
  private static final int ATTEMPTS = 10;
  private static final int LONGEST_FIRST_PAUSE_MILLIS = 500;

  private Conflicts() {}

  static void retrying(IORunnable write) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        write.run();
        return;
      } catch (Exception failure) { // Spark throws checked exceptions without declaring them.
        boolean isConflict =
            ExceptionUtils.indexOfType(failure, ConcurrentModificationException.class) >= 0
                || SparkFailure.of(failure).condition().equals("DELTA_PATH_EXISTS");
        if (!isConflict || attempt == ATTEMPTS) {
          throw failure;
        }
      }
      // Two writers that retry in step would meet again.
      Uninterruptibles.sleepUninterruptibly(
          Duration.ofMillis(
              ThreadLocalRandom.current().nextInt(attempt * LONGEST_FIRST_PAUSE_MILLIS)));
    }
  }
}
