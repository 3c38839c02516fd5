package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Optional;

/**
 * Standard output, which holds only the result, and standard error, which takes all else.
 *
 * @param liveLine present if standard error is a terminal
 */
record Terminal(Writer out, PrintWriter err, Optional<LiveLine> liveLine) {
  /** The launcher sets this, since Java cannot tell for standard error alone. */
  private static final String IS_TERMINAL = "weir.terminal";

  static Terminal ofProcess() {
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    OutputStream err = new FileOutputStream(FileDescriptor.err);
    if (!Boolean.getBoolean(IS_TERMINAL)) {
      return of(out, err, Optional.empty());
    }
    LiveLine line = new LiveLine(err);
    return of(line.above(out), line.above(err), Optional.of(line));
  }

  /** Writes to standard output at once. */
  void print(String text) throws IOException {
    out.write(text);
    out.flush();
  }

  /** Writes a message that has its own line ends to standard error at once. */
  void printError(String message) {
    err.print(message);
    err.flush();
  }

  /** Closes standard error for good. It takes no lock, since a writer may be stuck in a pipe. */
  void silence() {
    try (OutputStream last = new FileOutputStream(FileDescriptor.err)) {
      if (liveLine.isPresent()) {
        last.write(LiveLine.ERASE.getBytes(UTF_8));
      }
    } catch (IOException closedAlready) {
      // Then it is silent.
    }
  }

  private static Terminal of(OutputStream out, OutputStream err, Optional<LiveLine> liveLine) {
    return new Terminal(
        new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16),
        new PrintWriter(new OutputStreamWriter(err, UTF_8), true),
        liveLine);
  }
}
