package dev.weir.bench.models;

import dev.weir.bench.WeirContender;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Scores ever more rows in one query, and reports the heap that a collection leaves meanwhile. */
final class EndlessScoring {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);

  private EndlessScoring() {}

  public static void main(String[] arguments) throws Exception {
    Shape shape = Shape.matching(arguments[0]).get(0);
    try (WeirContender weir = new WeirContender()) {
      weir.run("register %s.`%s` as f;".formatted(shape.algorithm(), shape.folder()));
      for (long rows : List.of(10_000_000L, 100_000_000L)) {
        String query = "select sum(f_label(features)) from (" + shape.table().query(rows) + ")";
        CompletableFuture<Double> answer = CompletableFuture.supplyAsync(() -> weir.answer(query));
        long most = 0;
        while (!answer.isDone()) {
          System.gc();
          most = Math.max(most, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
          Thread.sleep(BETWEEN_LOOKS);
        }
        System.out.printf(
            "%,d rows scored, %.0f positive: at most %d MB of heap after a collection%n",
            rows, answer.get(), most >> 20);
      }
    }
  }
}
