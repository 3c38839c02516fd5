package dev.weir.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the cases on the JDK in {@code WEIR_NEWEST_JDK}, with its class archive. */
@Tag("long")
class NewestJdkIT {
  private static final String JDK = System.getenv("WEIR_NEWEST_JDK");

  @TempDir static Path shared;
  private static Install install;

  @BeforeAll
  static void unpack() throws Exception {
    assertThat(JDK).as("WEIR_NEWEST_JDK, which .ci/long sets").isNotEmpty();
    install = Install.unpack(shared);
    Program.output(onNewestJdk(install.weir(shared, "--version")));
    assertThat(install.root().resolve("lib")).isDirectoryContaining("glob:**.jsa");
  }

  private static ProcessBuilder onNewestJdk(ProcessBuilder weir) {
    weir.environment().put("JAVA_HOME", JDK);
    weir.environment().put("WEIR_JAVA_OPTS", Install.QUICK_JVM);
    return weir;
  }

  @ParameterizedTest
  @MethodSource(Cases.ALL)
  void aCaseGivesItsRowsAndNoWarning(Path script, @TempDir Path folder) throws Exception {
    try (Program run =
        new Program(onNewestJdk(install.run(folder, script, Cases.options(script))))) {
      assertThat(run.output()).isNotEmpty().isEqualTo(Cases.expectedRows(script));
      assertThat(run.err()).doesNotContain("WARNING");
    }
  }
}
