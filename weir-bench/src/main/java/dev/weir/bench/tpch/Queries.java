package dev.weir.bench.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.Resources;
import dev.weir.bench.Timing;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The 22 queries, as the generator's jar has them, and one number that stands for a result. */
final class Queries {
  private static final int COUNT = 22;
  private static final int WARM_UP_ROUNDS = 2;
  private static final int TIMED_ROUNDS = 3;
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE]-?\\d+)?");

  /** An engine, which gives each cell of a query's result as text. */
  interface Runner {
    List<String> cells(String query) throws Exception;
  }

  private Queries() {}

  static String name(int number) {
    return "tpch: Q" + number;
  }

  static List<Integer> matching(String pattern) {
    return IntStream.rangeClosed(1, COUNT)
        .boxed()
        .filter(number -> Pattern.compile(pattern).matcher(name(number)).find())
        .toList();
  }

  /** Runs the queries in rounds, as a user's would come, and prints each one's median. */
  static void measure(String pattern, Runner engine) throws Exception {
    ListMultimap<Integer, Timing> timings = LinkedListMultimap.create();
    for (int round = 0; round < WARM_UP_ROUNDS + TIMED_ROUNDS; round++) {
      for (int number : matching(pattern)) {
        String query = text(number);
        timings.put(number, Timing.of(name(number), () -> digest(engine.cells(query))));
      }
    }
    for (int number : timings.keySet()) {
      Timing.median(WARM_UP_ROUNDS, TIMED_ROUNDS, timings.get(number).iterator()::next).print();
    }
  }

  /** Two spellings are Trino's own, and the one view becomes a {@code with}. */
  private static String text(int number) throws IOException {
    return Resources.toString(
            Resources.getResource("io/trino/tpch/queries/q" + number + ".sql"), UTF_8)
        .replaceAll("decimal '([\\d.]+)'", "$1")
        .replaceAll("date\\(('[\\d-]+')\\)", "DATE $1")
        .replaceAll("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
        .replace(";", "");
  }

  private static BigDecimal digest(List<String> cells) {
    return cells.stream()
        .map(cell ->
            NUMBER.matcher(cell).matches()
                ? new BigDecimal(cell)
                : BigDecimal.valueOf(Math.floorMod(cell.hashCode(), 1000)))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
