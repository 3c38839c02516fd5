package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs {@code bin/weir} as a user would. */
record Weir(int status, String out, String err) {
  static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();

  static Weir run(Path folder, String... arguments) throws Exception {
    return run(CHECKOUT.resolve("bin/weir"), folder, Map.of(), arguments);
  }

  static Weir run(Path launcher, Path folder, Map<String, String> environment, String... arguments)
      throws Exception {
    Path err = Files.createTempFile("weir", ".err");
    Process process =
        command(launcher, folder, environment, arguments).redirectError(err.toFile()).start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    Weir result = new Weir(process.waitFor(), out, Files.readString(err));
    Files.delete(err);
    return result;
  }

  static ProcessBuilder command(
      Path launcher, Path folder, Map<String, String> environment, String... arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(
                Stream.concat(Stream.of(launcher.toString()), Stream.of(arguments)).toList())
            .directory(folder.toFile());
    builder
        .environment()
        .put("WEIR_CACHE", Path.of("target/test-cache").toAbsolutePath().toString());
    builder
        .environment()
        .put("WEIR_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m");
    builder.environment().putAll(environment);
    return builder;
  }

  /** Builds first, so that no test sees the build's messages. */
  static void build() throws Exception {
    Weir version = run(CHECKOUT, "--version");
    assertThat(version.out()).as(version.err()).matches("weir \\d.*\n");
  }

  static List<String> expectedRows(String script) {
    return script
        .lines()
        .filter(line -> line.startsWith("-- expect: "))
        .map(line -> line.substring("-- expect: ".length()))
        .toList();
  }

  /** Skips the test unless python3 has the packages that it needs. */
  static void assumePython() throws Exception {
    assumeTrue(hasPython(), "needs Python");
  }

  static boolean hasPython() throws Exception {
    return new ProcessBuilder(CHECKOUT.resolve(".ci/has-python").toString()).start().waitFor() == 0;
  }
}
