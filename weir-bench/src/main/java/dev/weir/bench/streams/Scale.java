package dev.weir.bench.streams;

import java.util.List;

/**
 * How large the benchmarks of streams are.
 *
 * @param batches how many the events are read in
 * @param runs how many are timed, after one to warm up
 */
record Scale(long events, int batches, int runs) {
  /** Reads what {@link #asOptions} gave to this JVM. */
  static Scale ofThisJvm() {
    return new Scale(
        Long.getLong("bench.events"),
        Integer.getInteger("bench.batches"),
        Integer.getInteger("bench.runs"));
  }

  List<String> asOptions() {
    return List.of(
        "-Dbench.events=" + events, "-Dbench.batches=" + batches, "-Dbench.runs=" + runs);
  }

  long eventsPerBatch() {
    return events / batches;
  }
}
