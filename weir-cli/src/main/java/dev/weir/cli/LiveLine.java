package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** The last line of a terminal, drawn over and over. All other output erases it first. */
final class LiveLine {
  static final String ERASE = "\r\033[K";

  private final OutputStream screen;
  private String shown = "";
  private boolean atLineStart = true;

  LiveLine(OutputStream screen) {
    this.screen = screen;
  }

  /** Replaces the line, unless other output has stopped in mid-line. Empty text removes it. */
  synchronized void show(String text) throws IOException {
    if (atLineStart && !text.equals(shown)) {
      String plain = text.replaceAll("\\p{Cc}", " ");
      // A line that wrapped could not be erased, so the terminal is told to cut it.
      screen.write(
          (ERASE + (plain.isEmpty() ? "" : "\033[?7l%s\033[?7h".formatted(plain))).getBytes(UTF_8));
      screen.flush();
      shown = text;
    }
  }

  /** Returns a stream that writes above the line. */
  OutputStream above(OutputStream target) {
    return new FilterOutputStream(target) {
      @Override
      public void write(int character) throws IOException {
        write(new byte[] {(byte) character}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        if (length > 0) {
          synchronized (LiveLine.this) {
            show("");
            target.write(bytes, offset, length);
            atLineStart = bytes[offset + length - 1] == '\n';
          }
        }
      }
    };
  }
}
