package dev.weir.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Makes the data once: 30 million rows of Parquet, with every key in random order, and as many
 * sorted by an id.
 */
final class Readings {
  private static final String SHUFFLED = "readings";
  private static final String SORTED = "sorted_readings";

  private Readings() {}

  /** Returns each table's folder, by its name. */
  static Map<String, Path> tables() {
    return Map.of(SHUFFLED, folder(), SORTED, Jvm.workFolder().resolve(SORTED));
  }

  static Path folder() {
    return Jvm.workFolder().resolve(SHUFFLED);
  }

  public static void main(String[] arguments) throws IOException {
    make(
        SHUFFLED,
        """
        int(pmod(xxhash64(id, 1), 1000)) as sensor, pmod(xxhash64(id, 2), 1000000) * 7919 as device,
        concat('site-', pmod(xxhash64(id, 3), 1000)) as site, pmod(xxhash64(id, 4), 10000000) / 1e5 as value,
        pmod(xxhash64(id, 5), 100) + 1 as weight
        """);
    make(SORTED, "id, pmod(xxhash64(id, 4), 10000000) / 1e5 as value");
  }

  private static void make(String table, String columns) throws IOException {
    Path folder = Jvm.workFolder().resolve(table);
    if (!Files.exists(folder)) {
      try (WeirContender weir = new WeirContender()) {
        weir.run(
            "select %s from range(0, 30000000, 1, 8) as made; save made as parquet.`%s`;"
                .formatted(columns, folder));
      }
    }
  }
}
