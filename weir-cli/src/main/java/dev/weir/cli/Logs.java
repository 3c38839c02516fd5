package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.lang.errors.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;

/** Sends whatever libraries and users' functions print to standard error, with secrets masked. */
final class Logs extends OutputStream {
  private final PrintWriter err;
  private final Secrets secrets;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  private Logs(PrintWriter err, Secrets secrets) {
    this.err = err;
    this.secrets = secrets;
  }

  /** Must come before the first use of Spark, whose log reads its level and stream once. */
  static void send(PrintWriter err, Secrets secrets, boolean verbose) {
    System.setProperty("weir.log.level", verbose ? "info" : "off");
    PrintStream masked = new PrintStream(new Logs(err, secrets), true, UTF_8);
    System.setOut(masked);
    System.setErr(masked);
  }

  @Override
  public synchronized void write(int character) {
    line.write(character);
    if (character == '\n') {
      err.print(secrets.mask(line.toString(UTF_8)));
      err.flush();
      line.reset();
    }
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    for (int index = offset; index < offset + length; index++) {
      write(bytes[index]);
    }
  }
}
