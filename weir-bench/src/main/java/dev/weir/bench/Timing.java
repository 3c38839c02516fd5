package dev.weir.bench;

import com.google.common.base.Splitter;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** How long one form of a workload took on one engine, and its answer. */
record Timing(String workload, long millis, double answer) {
  private static final int WARM_UP_RUNS = 3;
  private static final int TIMED_RUNS = 5;

  /** Prints the median of the warm runs, for {@link #parse} in the parent process. */
  static void measure(Workload workload, Callable<Double> query) throws Exception {
    long[] millis = new long[WARM_UP_RUNS + TIMED_RUNS];
    double answer = Double.NaN;
    for (int run = 0; run < millis.length; run++) {
      long start = System.nanoTime();
      answer = query.call();
      millis[run] = Duration.ofNanos(System.nanoTime() - start).toMillis();
    }
    System.err.println(workload.name() + ": " + Arrays.toString(millis));
    Arrays.sort(millis, WARM_UP_RUNS, millis.length);
    System.out.println(
        workload.name() + "\t" + millis[WARM_UP_RUNS + TIMED_RUNS / 2] + "\t" + answer);
  }

  static Timing parse(String line) {
    List<String> parts = Splitter.on('\t').splitToList(line);
    return new Timing(parts.get(0), Long.parseLong(parts.get(1)), Double.parseDouble(parts.get(2)));
  }
}
