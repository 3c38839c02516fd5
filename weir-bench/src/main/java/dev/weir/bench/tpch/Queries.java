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
  static final int COUNT = 22;
  private static final int WARM_UP_ROUNDS = 2;
  private static final int TIMED_ROUNDS = 3;
  private static final Pattern FRACTION = Pattern.compile("-?\\d+\\.\\d+([eE]-?\\d+)?");

  /** An engine, which gives the rows of a query's result as text. */
  interface Runner {
    List<List<String>> rows(String query) throws Exception;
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
        timings.put(number, Timing.of(name(number), () -> digest(engine.rows(query))));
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

  private static BigDecimal digest(List<List<String>> rows) {
    return rows.stream().map(Queries::digestOfRow).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** Engines may round a fraction differently, so it is weighted by its place, and not hashed. */
  private static BigDecimal digestOfRow(List<String> cells) {
    BigDecimal fractions = BigDecimal.ONE;
    int others = 0;
    for (int column = 0; column < cells.size(); column++) {
      String cell = cells.get(column);
      if (FRACTION.matcher(cell).matches()) {
        fractions = fractions.add(new BigDecimal(cell).multiply(BigDecimal.valueOf(column + 1L)));
      } else {
        others = 31 * others + cell.hashCode();
      }
    }
    return fractions.multiply(BigDecimal.valueOf(1L + Math.floorMod(others, 997)));
  }
}
