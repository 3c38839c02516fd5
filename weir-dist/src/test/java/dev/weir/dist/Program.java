package dev.weir.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;

/** A process that a test has started, with its output in files. Closing it kills it. */
final class Program implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(15);
  private static final int SHOWN_CHARACTERS = 6000;

  private final Path out = Files.createTempFile(Files.createDirectories(Build.LOGS), "out", ".txt");
  private final Path err = Files.createTempFile(Files.createDirectories(Build.LOGS), "err", ".txt");
  private final Process process;

  Program(ProcessBuilder command) throws IOException {
    process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    process.getOutputStream().close();
  }

  /** Runs a command that must succeed, and returns the lines that it printed. */
  static List<String> output(ProcessBuilder command) throws Exception {
    try (Program program = new Program(command)) {
      return program.output();
    }
  }

  /** Runs a command that must end with a status, and returns its standard error. */
  static String failure(int status, ProcessBuilder command) throws Exception {
    try (Program program = new Program(command)) {
      assertThat(program.status()).as(program.logs()).isEqualTo(status);
      return program.err();
    }
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  List<String> output() throws Exception {
    assertThat(status()).as(logs()).isZero();
    return out().lines().toList();
  }

  private int status() throws Exception {
    boolean ended = process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    assertThat(ended).as("it has ended: %s", logs()).isTrue();
    return process.exitValue();
  }

  /** Waits for something that this program is to bring about while it runs. */
  void await(Callable<Boolean> condition) {
    Awaitility.await()
        .atMost(PATIENCE)
        .pollInSameThread()
        .failFast(() -> assertThat(process.isAlive()).as("it is running: %s", logs()).isTrue())
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(condition);
  }

  String out() throws IOException {
    return Files.readString(out);
  }

  String err() throws IOException {
    return Files.readString(err);
  }

  private String logs() throws IOException {
    String logs = out() + err();
    return err + "\n" + logs.substring(Math.max(0, logs.length() - SHOWN_CHARACTERS));
  }

  long pid() {
    return process.pid();
  }

  /** Kills the process and all that it has started, as the loss of their machine would. */
  @Override
  public void close() {
    List<ProcessHandle> started = process.descendants().toList();
    process.destroyForcibly();
    started.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }
}
