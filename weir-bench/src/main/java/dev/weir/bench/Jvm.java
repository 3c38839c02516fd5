package dev.weir.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Starts a class of this module in a fresh JVM, so that no engine inherits another's JIT profile or
 * heap.
 */
public final class Jvm {
  private Jvm() {}

  public static Path checkout() {
    return Path.of(requireNonNull(System.getProperty("weir.checkout")));
  }

  public static Path workFolder() {
    return checkout().resolve("target/bench");
  }

  /** Returns the lines that it prints. */
  public static List<String> run(List<String> options, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    return run(System.getProperty("java.class.path"), options, main, arguments);
  }

  /** The same, with Flink's runtime first on the class path. No other JVM gets that. */
  public static List<String> runWithFlink(List<String> options, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    String flink =
        Files.readString(checkout().resolve("weir-bench/target/launcher/flink-libraries"));
    return run(
        flink + File.pathSeparator + System.getProperty("java.class.path"),
        options,
        main,
        arguments);
  }

  private static List<String> run(
      String classPath, List<String> options, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "@" + checkout().resolve("bin/jvm.options"),
            "-XX:+UseParallelGC",
            "-Dweir.checkout=" + checkout()));
    command.addAll(options);
    command.addAll(
        List.of(
            "-cp",
            classPath + File.pathSeparator + workFolder().resolve("classes"),
            main.getName()));
    command.addAll(List.of(arguments));
    return run(command);
  }

  /** Runs the checkout's {@code bin/weir}. */
  public static List<String> weir(String... arguments) throws IOException, InterruptedException {
    return run(Lists.asList(checkout().resolve("bin/weir").toString(), arguments));
  }

  public static List<String> run(List<String> command) throws IOException, InterruptedException {
    Files.createDirectories(workFolder().resolve("classes"));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    List<String> lines = process.inputReader(UTF_8).lines().toList();
    if (process.waitFor() != 0) {
      throw new IOException("a benchmark's process failed with exit status " + process.exitValue());
    }
    return lines;
  }
}
