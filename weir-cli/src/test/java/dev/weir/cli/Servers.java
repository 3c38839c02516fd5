package dev.weir.cli;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The database servers that {@code .ci/with-databases} starts. */
final class Servers {
  private Servers() {}

  /** Returns the URLs of PostgreSQL and MariaDB, or none. */
  static List<String> urls() {
    return Stream.of("WEIR_POSTGRESQL", "WEIR_MARIADB")
        .map(System::getenv)
        .filter(Objects::nonNull)
        .toList();
  }

  /** Returns a driver that {@code bin/weir} has only by {@code --jar}. */
  static String mariaDbDriver() throws URISyntaxException {
    return Path.of(
            org.mariadb.jdbc.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI())
        .toString();
  }
}
