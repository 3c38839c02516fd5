package dev.weir.bench.databases;

import dev.weir.bench.Jvm;
import dev.weir.bench.Timing;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** Writing to and reading from databases on this machine, beside tuned Spark. */
public final class DatabaseBenchmarks {
  private DatabaseBenchmarks() {}

  public static void run(String pattern) throws IOException, InterruptedException {
    if (Work.matching(pattern).isEmpty()) {
      return;
    }
    if (System.getenv(Work.POSTGRESQL) == null) {
      Jvm.run(
              List.of(
                  Jvm.checkout().resolve(".ci/with-databases").toString(),
                  Jvm.checkout().resolve("bin/weir-bench").toString(),
                  "^(?=databases:).*?(?:" + pattern + ")"))
          .forEach(IO::println);
      return;
    }
    List<Timing> weir = timings(WeirDatabases.class, pattern);
    List<Timing> spark = timings(SparkDatabases.class, pattern);
    IO.println("| Work | Weir, ms | Spark, ms | Ratio |\n|---|---|---|---|");
    for (int at = 0; at < weir.size(); at++) {
      Timing ours = weir.get(at);
      Timing theirs = spark.get(at);
      if (!ours.answer().equals(theirs.answer())) {
        throw new IllegalStateException("the answers differ: " + ours + " and " + theirs);
      }
      System.out.printf(
          Locale.ROOT,
          "| %s | %d | %d | %.2f |%n",
          ours.workload(),
          ours.millis(),
          theirs.millis(),
          (double) theirs.millis() / ours.millis());
    }
  }

  private static List<Timing> timings(Class<?> contender, String pattern)
      throws IOException, InterruptedException {
    List<String> options = List.of("-Xmx1g", "-D" + Work.ROWS_PROPERTY + "=" + Work.ROWS);
    return Timing.ofJvm(options, contender, pattern);
  }
}
