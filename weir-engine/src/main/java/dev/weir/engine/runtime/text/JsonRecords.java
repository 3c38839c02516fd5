package dev.weir.engine.runtime.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.CharConversionException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.LineReader;
import org.apache.spark.sql.catalyst.util.CannotParseJSONFieldException;
import org.apache.spark.sql.catalyst.util.EmptyJsonFieldValueException;
import org.apache.spark.sql.catalyst.util.StringAsDataTypeException;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records in JSON: objects one after another, or in arrays. Where each keeps to its line,
 * a file is read in ranges and a bad line can be passed over; otherwise it is one document.
 */
final class JsonRecords implements Closeable {
  private static final int HEAD_BYTES = 64 << 10;

  private final TextInput input;
  private final ReadOptions options;
  private final JsonFactory factory;
  private final InputStream bytes;
  private final @Nullable LineReader lines;
  private final Text line = new Text();
  private @Nullable JsonParser parser;
  private long offset;
  private long firstOffset;
  private long linesRead;
  private long recordLine = 1;

  JsonRecords(TextInput input, ReadOptions options, JsonFactory factory) throws IOException {
    this.input = input;
    this.options = options;
    this.factory = factory;
    boolean document =
        options.find("multiLine").map(Boolean::parseBoolean).orElse(false)
            || (options.find("multiLine").isEmpty() && startsAsDocument());
    this.bytes = input.start() == 0 ? openAtStart() : input.open();
    this.lines =
        document
            ? null
            : new LineReader(
                bytes,
                HEAD_BYTES,
                options.find("lineSep").map(end -> end.getBytes(UTF_8)).orElse(null));
    if (lines == null) {
      parser = input.start() == 0 ? factory.createParser(bytes) : null;
    } else if (input.start() > 0) {
      // The line that straddles the start belongs to the range before.
      bytes.skipNBytes(input.start());
      firstOffset = input.start() + lines.readLine(line);
      offset = firstOffset;
    }
  }

  private InputStream openAtStart() throws IOException {
    if (!options.charset().equals(UTF_8)) {
      return ReaderInputStream.builder()
          .setReader(input.openText(options.charset()))
          .setCharset(UTF_8)
          .get();
    }
    BOMInputStream past = BOMInputStream.builder().setInputStream(input.open()).get();
    offset = input.start() == 0 && past.hasBOM() ? past.getBOM().length() : 0;
    return past;
  }

  private boolean startsAsDocument() throws IOException {
    try (JsonParser head =
        factory.createParser(
            BoundedInputStream.builder()
                .setInputStream(openAtStart())
                .setMaxCount(HEAD_BYTES)
                .get())) {
      int opened = 0;
      for (JsonToken token = head.nextToken(); token != null; token = head.nextToken()) {
        int tokenLine = head.currentTokenLocation().getLineNr();
        if (token.isStructStart() && head.getParsingContext().getParent().inRoot()) {
          opened = tokenLine;
          if (token == JsonToken.START_ARRAY) {
            return true;
          }
        } else if (tokenLine != opened
            && (token.isStructEnd() || !head.getParsingContext().inRoot())) {
          return true;
        }
      }
      return false;
    } catch (JsonProcessingException malformedOrCutOff) {
      return false;
    }
  }

  /** Returns a parser at the opening brace of the next record, or null at the end. */
  @Nullable JsonParser next() throws IOException {
    while (parser != null || nextLine()) {
      JsonParser current = requireNonNull(parser);
      JsonToken token = current.nextToken();
      if (lines == null) {
        recordLine = current.currentTokenLocation().getLineNr();
      }
      if (token == JsonToken.START_OBJECT) {
        return current;
      }
      if (token == null) {
        dropParser();
      } else if (token != JsonToken.END_ARRAY
          && !(token == JsonToken.START_ARRAY
              && current.getParsingContext().getParent().inRoot())) {
        throw new JsonParseException(current, "expected an object, but found " + current.getText());
      }
    }
    close();
    return null;
  }

  private boolean nextLine() throws IOException {
    int consumed = lines == null || offset > input.end() ? 0 : lines.readLine(line);
    if (consumed == 0) {
      return false;
    }
    offset += consumed;
    linesRead++;
    byte[] text = line.getBytes();
    int length = line.getLength();
    while (length > 0
        && (text[length - 1] == ' ' || text[length - 1] == '\t' || text[length - 1] == ',')) {
      length--;
    }
    parser = factory.createParser(text, 0, length);
    return true;
  }

  /**
   * Passes over a record that cannot be read and returns its text, or fails if the mode forbids
   * that.
   */
  String skipMalformed(Exception failure) throws IOException {
    Throwable cause = ExceptionUtils.getRootCause(failure);
    if (cause instanceof IOException
        && !(cause instanceof JsonProcessingException
            || cause instanceof CharConversionException)) {
      throw input.unreadable(failure, options.charset());
    }
    boolean brokenSyntax = cause instanceof JsonParseException;
    if (options.isStrict() || (lines == null && brokenSyntax)) {
      throw describe(cause);
    }
    if (lines != null) {
      dropParser();
    }
    return line.toString();
  }

  /** Spark's own exceptions for this carry the facts as fields, and no message. */
  private static String misfit(Throwable cause) {
    if (cause instanceof CannotParseJSONFieldException field) {
      return misfit(field.fieldName(), field.fieldValue(), field.dataType());
    }
    if (cause instanceof StringAsDataTypeException field) {
      return misfit(field.fieldName(), field.fieldValue(), field.dataType());
    }
    if (cause instanceof EmptyJsonFieldValueException empty) {
      return "an empty text is no " + empty.dataType().simpleString();
    }
    return String.valueOf(cause.getMessage()).replaceAll("^\\[[A-Z_.]+] | SQLSTATE: \\w+", "");
  }

  private static String misfit(@Nullable String field, String value, DataType type) {
    return "'%s'%s is no %s"
        .formatted(value, field == null ? "" : " in " + field, type.simpleString());
  }

  private BadDataException describe(Throwable cause) throws IOException {
    long at = lines != null ? linesBeforeRange() + linesRead : recordLine;
    if (!(cause instanceof JsonProcessingException malformed)) {
      String reason = misfit(cause);
      return input.badLine(
          at, "a value does not fit its column: " + reason, ReadOptions.LENIENT_ADVICE);
    }
    // Jackson's message may quote a location of its own, within just this line.
    String reason =
        malformed
            .getOriginalMessage()
            .replaceAll("(?s) \\((start marker|for \\w+ starting) at .*", "");
    long stoppedAt =
        lines == null && malformed.getLocation() != null ? malformed.getLocation().getLineNr() : at;
    if (reason.contains("Invalid UTF-8")) {
      return input.undecodable(stoppedAt, UTF_8);
    }
    if (lines == null) {
      return input.badLine(
          stoppedAt,
          "malformed JSON: " + reason,
          stoppedAt > at ? "the record starts on line " + at : "");
    }
    String spread =
        reason.contains("end-of-input")
            ? "if records are spread over lines, add multiLine=\"true\"; "
            : "";
    return input.badLine(at, "malformed JSON: " + reason, spread + ReadOptions.LENIENT_ADVICE);
  }

  private long linesBeforeRange() throws IOException {
    long count = 0;
    try (LineReader before = new LineReader(input.open())) {
      for (long read = 0; read < firstOffset; read += before.readLine(new Text())) {
        count++;
      }
    }
    return count;
  }

  private void dropParser() throws IOException {
    if (parser != null) {
      parser.close();
      parser = null;
    }
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }
}
