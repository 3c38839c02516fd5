package dev.weir.bench;

import com.google.common.base.Preconditions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Runs a user's aggregate over more groups than the heap can hold. */
final class ManyKeys {
  private static final long KEYS = 20_000_000;

  private ManyKeys() {}

  public static void main(String[] arguments) throws IOException {
    try (WeirContender weir = new WeirContender()) {
      for (String form : List.of("OnRows", "Typed")) {
        weir.run(UserFunction.aggregate("Mean.scala", form).registration());
        long start = System.nanoTime();
        // Each key has two rows, far apart, whose mean is the key plus half the number of keys.
        double right =
            weir.answer(
                "select count_if(mean = key + %d) from (select id %% %d as key, f(id) as mean from range(%d) group by 1)"
                    .formatted(KEYS / 2, KEYS, 2 * KEYS));
        Preconditions.checkState((long) right == KEYS, "only %s groups are right", right);
        System.out.printf(
            "%s: %,d keys in a heap of %,d MB: %,d ms%n",
            form,
            KEYS,
            Runtime.getRuntime().maxMemory() >> 20,
            Duration.ofNanos(System.nanoTime() - start).toMillis());
      }
    }
  }
}
