package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;

/** A {@code weir run} that a test watches, and kills with SIGKILL. */
final class Victim implements AutoCloseable {
  private static final int KILLED = 128 + 9;

  private final Path errors;
  private final Process process;

  Victim(Path folder, String script) throws IOException {
    Path own = Files.createTempDirectory(folder, "victim");
    this.errors = own.resolve("errors");
    // A killed process cannot remove its scratch folder, so that lies in the test's.
    String options = "-Xmx1g -XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + own;
    this.process =
        Weir.command(
                Weir.CHECKOUT.resolve("bin/weir"),
                folder,
                Map.of("WEIR_JAVA_OPTS", options),
                "run",
                "--home",
                folder.toString(),
                Files.writeString(own.resolve("script.byzer"), script).toString())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(errors.toFile())
            .start();
  }

  /** Lists a tree that is changing. */
  static List<String> pathsUnder(Path folder) {
    List<String> paths = new ArrayList<>();
    File[] entries = folder.toFile().listFiles();
    for (File entry : entries == null ? new File[0] : entries) {
      paths.add(entry.toString());
      paths.addAll(pathsUnder(entry.toPath()));
    }
    return paths;
  }

  /**
   * Watches until this many new signs of its work have appeared, or it has succeeded. Unlike a
   * time, their number names the same point on a slow machine and a fast one.
   *
   * @return how many there were
   */
  int awaitSigns(int wanted, Callable<? extends Collection<String>> signs) throws Exception {
    Set<String> seen = new HashSet<>(signs.call());
    int old = seen.size();
    while (seen.size() - old < wanted && process.isAlive()) {
      Thread.sleep(2);
      seen.addAll(signs.call());
    }
    if (!process.isAlive()) {
      assertThat(process.exitValue()).as(errors()).isZero();
    }
    return seen.size() - old;
  }

  String errors() throws IOException {
    return Files.readString(errors);
  }

  /** Tells whether it was still running. */
  boolean kill() throws InterruptedException {
    return process.destroyForcibly().waitFor() == KILLED;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
