package dev.weir.engine.runtime.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.runtime.SharedHadoop;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.LineReader;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.datasources.CodecStreams;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Bytes to read records from: a file, a range of one, or a variable's text.
 *
 * @param side takes the malformed records, in the task that reads them
 */
public record TextInput(String name, Opener opener, long start, long end, @Nullable SideFile side)
    implements Serializable {
  private static final char UNDECODABLE = '\uFFFF';

  /** Opens the whole input at its first byte. */
  public interface Opener extends Serializable {
    InputStream open() throws IOException;
  }

  public static TextInput ofText(String name, String text) {
    return new TextInput(
        name, () -> new ByteArrayInputStream(text.getBytes(UTF_8)), 0, Long.MAX_VALUE, null);
  }

  static TextInput ofFile(Path file, SharedHadoop hadoop, long start, long end) {
    return new TextInput(
        nameOf(file), () -> CodecStreams.createInputStream(hadoop.get(), file), start, end, null);
  }

  /** Returns a whole file that cannot be sent to a task, and so needs no broadcast. */
  static TextInput onDriver(Path file, Configuration hadoop) {
    return new TextInput(
        nameOf(file), () -> CodecStreams.createInputStream(hadoop, file), 0, Long.MAX_VALUE, null);
  }

  private static String nameOf(Path file) {
    return "file".equals(file.toUri().getScheme()) ? file.toUri().getPath() : file.toString();
  }

  TextInput divertingTo(SideFile malformed) {
    return new TextInput(name, opener, start, end, malformed);
  }

  /** Sends a malformed record to the side path, or fails if there is none. */
  public void reject(BadDataException failure, String record) {
    if (side == null) {
      throw failure;
    }
    side.write(failure.place(), failure.reason(), record);
  }

  /** Opens the whole input. A task closes it when it ends, even if it stops reading early. */
  public InputStream open() throws IOException {
    InputStream in = opener.open();
    if (TaskContext.get() != null) {
      TaskContext.get()
          .addTaskCompletionListener((TaskCompletionListener) finished -> IOUtils.closeQuietly(in));
    }
    return in;
  }

  /** Opens the whole input as text, past any byte order mark. Bytes that do not decode fail. */
  public BufferedReader openText(Charset charset) throws IOException {
    BufferedReader text = new BufferedReader(new InputStreamReader(open(), charset.newDecoder()));
    text.mark(1);
    if (text.read() != '\uFEFF') {
      text.reset();
    }
    return text;
  }

  /** Opens the whole input as UTF-8, past any byte order mark. */
  public InputStream openAsUtf8(Charset charset) throws IOException {
    return charset.equals(UTF_8)
        ? BOMInputStream.builder().setInputStream(open()).get()
        : ReaderInputStream.builder().setReader(openText(charset)).setCharset(UTF_8).get();
  }

  public boolean isWhole() {
    return start == 0 && end == Long.MAX_VALUE;
  }

  /** Counts the lines that start before a byte. It reads them all, so it is for messages only. */
  public long linesBefore(long offset) {
    long count = 0;
    try (LineReader lines = new LineReader(open())) {
      Text ignored = new Text();
      for (long read = 0; read < offset; read += Math.max(1, lines.readLine(ignored, 0))) {
        count++;
      }
    } catch (IOException failure) {
      throw unreadable(failure, UTF_8);
    }
    return count;
  }

  public BadDataException badLine(long line, String reason, String advice) {
    return new BadDataException(name, line, reason, advice);
  }

  /** Names a fault by another part than its line, or by none. */
  public BadDataException badPart(String part, String reason, String advice) {
    return new BadDataException(name, part, reason, advice);
  }

  /** Explains a failure to read. A decoder runs ahead of the parser, so its line is found anew. */
  public RuntimeException unreadable(Exception failure, Charset charset) {
    if (ExceptionUtils.indexOfType(failure, CharacterCodingException.class) < 0) {
      return failure instanceof RuntimeException unchecked
          ? unchecked
          : new UncheckedIOException(name + ": " + failure.getMessage(), (IOException) failure);
    }
    CharsetDecoder marking =
        charset
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(UNDECODABLE));
    try (BufferedReader text = new BufferedReader(new InputStreamReader(open(), marking))) {
      return undecodable(
          text.lines().takeWhile(line -> line.indexOf(UNDECODABLE) < 0).count() + 1, charset);
    } catch (IOException again) {
      return new UncheckedIOException(again);
    }
  }

  public BadDataException undecodable(long line, Charset charset) {
    return badLine(
        line,
        "these bytes are not valid " + charset.name(),
        "name the file's encoding, such as encoding=\"GBK\", \"UTF-16\" or \"windows-1252\"");
  }
}
