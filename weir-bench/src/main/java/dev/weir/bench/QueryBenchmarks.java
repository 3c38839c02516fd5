package dev.weir.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Users' functions and plain SQL over Parquet, beside Spark and DuckDB. */
final class QueryBenchmarks {
  private QueryBenchmarks() {}

  /** Compares the slowest of a function's forms in Weir with the fastest in Spark. */
  static List<Comparison> run(String pattern) throws IOException, InterruptedException {
    List<Workload> workloads = Workload.matching(pattern);
    if (workloads.isEmpty()) {
      return List.of();
    }
    Jvm.run(List.of(), Readings.class);
    Map<String, List<Timing>> weir = timings(WeirContender.class, pattern);
    Map<String, List<Timing>> spark = timings(SparkContender.class, pattern);
    Map<String, List<Timing>> duck = timings(DuckContender.class, pattern);
    List<Comparison> rows = new ArrayList<>();
    for (Workload workload : workloads) {
      List<Timing> ours = requireNonNull(weir.get(workload.name()));
      List<Timing> theirs = requireNonNull(spark.get(workload.name()));
      Timing limit = requireNonNull(duck.get(workload.name())).get(0);
      Stream.concat(ours.stream(), theirs.stream())
          .forEach(timing -> timing.requireAnswerOf(limit));
      rows.add(
          new Comparison(
              workload.name(),
              ours.stream().mapToLong(Timing::millis).max().orElseThrow(),
              theirs.stream().mapToLong(Timing::millis).min().orElseThrow(),
              OptionalLong.of(limit.millis())));
    }
    Comparison.print(rows);
    return List.copyOf(rows);
  }

  private static Map<String, List<Timing>> timings(Class<?> contender, String pattern)
      throws IOException, InterruptedException {
    return Timing.ofJvm(List.of("-Xmx8g"), contender, pattern).stream()
        .collect(Collectors.groupingBy(Timing::workload));
  }
}
