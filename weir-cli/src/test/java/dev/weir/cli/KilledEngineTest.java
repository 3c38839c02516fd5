package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A JVM that is killed can clean nothing up, so its Python workers must notice by themselves. */
class KilledEngineTest {
  @Test
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void leavesNoWorkerThoughOneIsStuck(@TempDir Path folder) throws Exception {
    Weir.assumePython();
    Weir.build();
    Files.writeString(
        folder.resolve("stuck.byzer"),
        """
        register ScriptUDF.`` as stuck where lang="python" and code='''
        def apply() -> int:
            print("called")
            return sum(range(10**15))
        ''';
        select stuck();
        """);
    Map<String, String> ownScratch = Map.of("WEIR_JAVA_OPTS", "-Djava.io.tmpdir=" + folder);
    Process weir =
        Weir.command(Weir.CHECKOUT.resolve("bin/weir"), folder, ownScratch, "run", "stuck.byzer")
            .start();
    List<ProcessHandle> workers;
    try (Stream<String> errors = weir.errorReader(UTF_8).lines()) {
      assertThat(errors.anyMatch("called"::equals)).as("a print reaches standard error").isTrue();
      workers = weir.descendants().toList();
    } finally {
      weir.destroyForcibly();
    }
    assertThat(workers).isNotEmpty();
    for (ProcessHandle worker : workers) {
      worker.onExit().get(20, TimeUnit.SECONDS);
    }
  }
}
