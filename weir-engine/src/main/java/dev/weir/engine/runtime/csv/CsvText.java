package dev.weir.engine.runtime.csv;

import dev.weir.engine.runtime.text.Place;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Serializable;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.LineReader;

/** The characters of one CSV input, from a line or between two bytes. */
record CsvText(TextInput input, ReadOptions options) implements Serializable {
  private static final int HEAD_CHARACTERS = 16 << 10;

  /** Returns the first characters, which may end anywhere. */
  String head() throws IOException {
    try (Reader text = input.openText(options.charset())) {
      char[] head = new char[HEAD_CHARACTERS];
      return new String(head, 0, IOUtils.read(text, head));
    }
  }

  /** Opens all that follows some lines, but for the last lines that the options leave out. */
  Reader after(long lines, Dialect dialect) throws IOException {
    BufferedReader text = input.openText(options.charset());
    if (!dialect.lineEnd().isEmpty()) {
      text = new BufferedReader(new Rfc4180Text(text, dialect));
    }
    for (long left = lines; left > 0; left--) {
      if (text.readLine() == null) {
        break;
      }
    }
    int last = options.findCount("skipLastNLines").orElse(0);
    if (last > 0) {
      text = new BufferedReader(new WithoutLastLines(text, last));
    }
    // Where the lines are plain, a title's quotes must not count.
    return dialect.needsTranslation() && dialect.lineEnd().isEmpty()
        ? new Rfc4180Text(text, dialect)
        : text;
  }

  /** Returns how many bytes the first lines take, or a byte order mark if there are none. */
  long bytesOf(long lines) throws IOException {
    if (lines == 0) {
      try (BOMInputStream in = BOMInputStream.builder().setInputStream(input.open()).get()) {
        return in.hasBOM() ? in.getBOM().length() : 0;
      }
    }
    long bytes = 0;
    try (LineReader reader = new LineReader(input.open())) {
      Text ignored = new Text();
      for (long line = 0, length = 1; line < lines && length > 0; line++) {
        length = reader.readLine(ignored, 0);
        bytes += length;
      }
    }
    return bytes;
  }

  InputStream between(long from, long to) throws IOException {
    if (from >= to) {
      return InputStream.nullInputStream();
    }
    InputStream in = input.open();
    in.skipNBytes(from);
    return to == Long.MAX_VALUE
        ? in
        : BoundedInputStream.builder().setInputStream(in).setMaxCount(to - from).get();
  }

  Reader decoding(InputStream bytes) {
    return new InputStreamReader(
        new BufferedInputStream(bytes, 1 << 17), options.charset().newDecoder());
  }

  Place line(long number) {
    return (reason, advice) -> input.badLine(number, reason, advice);
  }
}
