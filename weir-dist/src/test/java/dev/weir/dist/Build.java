package dev.weir.dist;

import java.nio.file.Path;
import java.util.List;

/** What Maven has built, and Maven itself. */
final class Build {
  private static final String VERSION = System.getProperty("weir.version");
  private static final String TARGET = System.getProperty("weir.target");

  static final String NAME = "weir-" + VERSION;
  static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
  static final Path SCRIPTS = Path.of("src/test/scripts").toAbsolutePath();
  static final Path LOGS = Path.of(TARGET, "logs").toAbsolutePath();
  static final Path ARCHIVE = Path.of(TARGET, NAME + ".tar.gz").toAbsolutePath();
  static final Path SUBMIT_JAR =
      CHECKOUT.resolve(Path.of("weir-submit", TARGET, NAME + "-spark-submit.jar"));
  static final Path EXTENSION_JAR =
      CHECKOUT.resolve("examples/extension/target/weir-extension-1.0.jar");
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin/java").toString();

  private Build() {}

  static ProcessBuilder maven(Path project, String... arguments) {
    ProcessBuilder maven =
        new ProcessBuilder(
            System.getProperty("maven.home") + "/bin/mvn", "--batch-mode", "--quiet");
    maven.command().addAll(List.of(arguments));
    return maven.directory(project.toFile());
  }

  /** Fills a folder with the jars of one of the projects in {@code src/test/libraries}. */
  static void copyLibraries(String project, Path folder) throws Exception {
    Program.output(
        maven(
            Path.of("src/test/libraries", project),
            "dependency:copy-dependencies",
            "-DincludeScope=runtime",
            "-DoutputDirectory=" + folder));
  }
}
