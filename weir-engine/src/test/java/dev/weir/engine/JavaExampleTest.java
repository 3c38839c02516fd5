package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the example program and runs it in a JVM of its own, as docs/java.md says to. */
class JavaExampleTest {
  private static final Path EXAMPLE = Path.of("../examples/SensorAverages.java");
  private static final String EXPECT = "// expect: ";

  @Test
  void printsWhatItSays(@TempDir Path classes) throws Exception {
    String libraries = System.getProperty("java.class.path");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    libraries,
                    "-d",
                    classes.toString(),
                    EXAMPLE.toString()))
        .isZero();
    Path errors = classes.resolve("errors");
    Process program =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@../bin/jvm.options",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                libraries + File.pathSeparator + classes,
                "SensorAverages")
            .redirectError(errors.toFile())
            .start();
    List<String> printed = program.inputReader(UTF_8).lines().toList();
    assertThat(program.waitFor()).as(Files.readString(errors)).isZero();
    assertThat(printed)
        .isNotEmpty()
        .isEqualTo(
            Files.readAllLines(EXAMPLE).stream()
                .filter(line -> line.startsWith(EXPECT))
                .map(line -> line.substring(EXPECT.length()))
                .toList());
  }
}
