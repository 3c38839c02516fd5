package dev.weir.dist;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The scripts in {@code src/test/scripts/cases}. Each must print its {@code -- expect:} lines
 * wherever it runs. A line {@code -- conf: KEY=VALUE} gives a setting that Spark must start with.
 */
final class Cases {
  static final String ALL = "dev.weir.dist.Cases#all";

  private Cases() {}

  /** With {@code -Dcase=PATTERN}, returns only the scripts whose names match. */
  static List<Path> all() throws IOException {
    String wanted = "(" + System.getProperty("case", ".*") + ")\\.byzer";
    try (Stream<Path> scripts = Files.list(Build.SCRIPTS.resolve("cases"))) {
      return scripts
          .filter(path -> path.getFileName().toString().matches(wanted))
          .sorted()
          .toList();
    }
  }

  static Path named(String name) {
    return Build.SCRIPTS.resolve("cases/" + name + ".byzer");
  }

  static List<String> options(Path script) throws IOException {
    List<String> options = new ArrayList<>(List.of("--jar", Build.EXTENSION_JAR.toString()));
    marked(script, "-- conf: ").forEach(setting -> options.addAll(List.of("--conf", setting)));
    return options;
  }

  static List<String> expectedRows(Path script) throws IOException {
    return marked(script, "-- expect: ");
  }

  private static List<String> marked(Path script, String mark) throws IOException {
    return Files.readAllLines(script).stream()
        .filter(line -> line.startsWith(mark))
        .map(line -> line.substring(mark.length()))
        .toList();
  }
}
