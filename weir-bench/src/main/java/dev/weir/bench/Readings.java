package dev.weir.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes the data once: 30 million rows of Parquet, with every key in random order. */
final class Readings {
  private Readings() {}

  static Path folder() {
    return Jvm.workFolder().resolve("readings");
  }

  public static void main(String[] arguments) throws IOException {
    if (Files.exists(folder())) {
      return;
    }
    try (WeirContender weir = new WeirContender()) {
      weir.run(
          """
          select int(pmod(xxhash64(id, 1), 1000)) as sensor, pmod(xxhash64(id, 2), 1000000) * 7919 as device,
                 concat('site-', pmod(xxhash64(id, 3), 1000)) as site, pmod(xxhash64(id, 4), 10000000) / 1e5 as value,
                 pmod(xxhash64(id, 5), 100) + 1 as weight
          from range(0, 30000000, 1, 8) as readings;
          save readings as parquet.`%s`;
          """
              .formatted(folder()));
    }
  }
}
