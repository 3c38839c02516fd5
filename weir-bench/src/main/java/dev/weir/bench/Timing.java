package dev.weir.bench;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;

/** How long one form of a workload took on one engine, and its answer. */
public record Timing(String workload, long millis, String answer) {
  private static final int WARM_UP_RUNS = 3;
  private static final Duration WARM_UP = Duration.ofSeconds(5);
  private static final Duration LONG_RUN = Duration.ofSeconds(4);
  private static final int TIMED_RUNS = 5;
  private static final double TOLERANCE = 1e-9;

  /** Times one run. */
  public static Timing of(String workload, Callable<?> work) throws Exception {
    Stopwatch clock = Stopwatch.createStarted();
    Object answer = work.call();
    return new Timing(workload, clock.elapsed().toMillis(), answer.toString());
  }

  /** A long run has warmed up by its own end. */
  public static void measure(String workload, Callable<Double> query) throws Exception {
    boolean isLong = of(workload, query).millis > LONG_RUN.toMillis();
    median(isLong ? 0 : WARM_UP_RUNS, isLong ? 3 : TIMED_RUNS, () -> of(workload, query)).print();
  }

  /** For work whose length varies a hundredfold: warms up for a time, and then times three runs. */
  public static void measureWarm(String workload, Callable<Double> query) throws Exception {
    Stopwatch warming = Stopwatch.createStarted();
    while (warming.elapsed().compareTo(WARM_UP) < 0) {
      query.call();
    }
    median(0, 3, () -> of(workload, query)).print();
  }

  /** Fails unless the answers are the same number, but for the order of a sum. */
  public void requireAnswerOf(Timing reference) {
    requireAnswerOf(reference, TOLERANCE);
  }

  public void requireAnswerOf(Timing reference, double tolerance) {
    double expected = Double.parseDouble(reference.answer);
    if (!(Math.abs(Double.parseDouble(answer) - expected) <= tolerance * Math.abs(expected))) {
      throw new IllegalStateException("the answers differ: " + this + " and " + reference);
    }
  }

  /** Returns the median of the warm runs, and shows all on standard error. */
  public static Timing median(int warmUpRuns, int timedRuns, Callable<Timing> run)
      throws Exception {
    List<Timing> runs = new ArrayList<>();
    while (runs.size() < warmUpRuns + timedRuns) {
      runs.add(run.call());
    }
    System.err.println(runs.get(0).workload + ": " + runs.stream().map(Timing::millis).toList());
    return runs.stream()
        .skip(warmUpRuns)
        .sorted(Comparator.comparingLong(Timing::millis))
        .toList()
        .get(timedRuns / 2);
  }

  /** Runs a contender in a JVM of its own, and returns what it has measured. */
  public static List<Timing> ofJvm(List<String> options, Class<?> contender, String... arguments)
      throws IOException, InterruptedException {
    return Jvm.run(options, contender, arguments).stream().map(Timing::parse).toList();
  }

  /** Hands it to the parent process, which calls {@link #parse}. */
  public void print() {
    IO.println(workload + "\t" + millis + "\t" + answer);
  }

  public static Timing parse(String line) {
    List<String> parts = Splitter.on('\t').splitToList(line);
    return new Timing(parts.get(0), Long.parseLong(parts.get(1)), parts.get(2));
  }
}
