package dev.weir.engine.runtime.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.base.ParserBase;
import com.google.common.base.Suppliers;
import com.google.common.collect.AbstractIterator;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.LineReader;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records in JSON: objects one after another, or in arrays. Where each keeps to its line,
 * a file is read in ranges and a bad line can be passed over; otherwise it is one document.
 *
 * <p>A parser for each line would cost more than the parsing, so one parser takes a whole block of
 * lines. At the first thing that is not a sound record on its own line, the block is read again
 * line by line.
 */
final class JsonRecords<T> extends AbstractIterator<T> implements Closeable {
  private static final int HEAD_BYTES = 64 << 10;
  private static final int LONGEST_LITERAL = "-Infinity".length();

  /** What to make of each record. */
  interface Handler<T> {
    /** Reads from a record's opening brace to its closing one. It may see a record twice. */
    T read(JsonParser record) throws IOException;

    /** Returns what stands for a malformed record that the mode lets pass, or null for nothing. */
    @Nullable T instead(String text, @Nullable InternalRow partial);
  }

  private final TextInput input;
  private final ReadOptions options;
  private final JsonFactory factory;
  private final Handler<T> handler;
  private final InputStream bytes;
  private final boolean document;
  private final Text line = new Text();
  private final Supplier<Long> linesBeforeRange = Suppliers.memoize(this::countLinesBeforeRange);
  private @Nullable LineBlocks blocks;
  private @Nullable JsonParser wholeBlock;
  private @Nullable LineReader lines;
  private @Nullable JsonParser parser;
  private int givenFromBlock;
  private long linesRead;
  private long recordLine = 1;

  JsonRecords(TextInput input, ReadOptions options, Handler<T> handler) {
    this.input = input;
    this.options = options;
    this.factory = JsonDecoder.factoryFor(options);
    this.handler = handler;
    try {
      this.document =
          options.find("multiLine").isEmpty() ? startsAsDocument() : options.isSet("multiLine");
      this.bytes = input.openAsUtf8(options.charset());
      if (document) {
        parser = input.start() == 0 ? factory.createParser(bytes) : null;
      } else if (options.find("lineSep").isPresent()) {
        lines = new LineReader(bytes, HEAD_BYTES, options.find("lineSep").get().getBytes(UTF_8));
      } else {
        blocks = new LineBlocks(bytes, input);
      }
    } catch (IOException failure) {
      throw input.unreadable(failure, options.charset());
    }
  }

  /**
   * A record that spans lines makes a document, unless it is only a line that was cut short and
   * seems to run on into the next.
   */
  private boolean startsAsDocument() throws IOException {
    byte[] start;
    try (InputStream in = input.openAsUtf8(options.charset())) {
      start = in.readNBytes(HEAD_BYTES);
    }
    boolean spansLines = false;
    try (JsonParser head = factory.createParser(start)) {
      int opened = 0;
      for (JsonToken token = head.nextToken(); token != null; token = head.nextToken()) {
        JsonStreamContext context = head.getParsingContext();
        if (token.isStructStart() && context.getParent().inRoot()) {
          opened = head.currentTokenLocation().getLineNr();
          if (token == JsonToken.START_ARRAY) {
            return true;
          }
        } else if (head.currentTokenLocation().getLineNr() != opened
            && (token.isStructEnd() || !context.inRoot())) {
          spansLines = true;
          boolean braceStandsAlone =
              token == JsonToken.FIELD_NAME
                  && context.getNestingDepth() == 1
                  && context.getEntryCount() == 1;
          if (braceStandsAlone || context.inRoot()) {
            return true;
          }
        }
      }
      return false;
    } catch (JsonProcessingException malformedOrCutOff) {
      JsonLocation place = malformedOrCutOff.getLocation();
      return spansLines && place != null && place.getByteOffset() >= HEAD_BYTES - LONGEST_LITERAL;
    }
  }

  private static int lineOf(JsonParser json) {
    return ((ParserBase) json).getTokenLineNr();
  }

  @Override
  protected @Nullable T computeNext() {
    try {
      do {
        T record = wholeBlock != null ? nextInBlock(wholeBlock) : null;
        record = record != null ? record : nextWithCare();
        if (record != null) {
          return record;
        }
      } while (nextBlock());
      close();
      return endOfData();
    } catch (IOException failure) {
      throw input.unreadable(failure, options.charset());
    }
  }

  private boolean nextBlock() throws IOException {
    if (blocks == null || !blocks.next()) {
      return false;
    }
    givenFromBlock = 0;
    if (options.hidesLineEnds()) {
      readLinesOf(blocks);
    } else {
      wholeBlock = factory.createParser(blocks.bytes(), 0, blocks.length());
    }
    return true;
  }

  private void readLinesOf(LineBlocks block) {
    lines = new LineReader(new ByteArrayInputStream(block.bytes(), 0, block.length()));
  }

  /** Returns null at the end of the block, or if it must be read line by line. */
  private @Nullable T nextInBlock(JsonParser json) throws IOException {
    JsonToken token = JsonToken.NOT_AVAILABLE;
    try {
      token = json.nextToken();
      if (token == JsonToken.START_OBJECT) {
        int opened = lineOf(json);
        T record = handler.read(json);
        if (lineOf(json) == opened) {
          givenFromBlock++;
          return record;
        }
      }
    } catch (IOException | MalformedRecordException unusual) {
      // Reading with care meets it again, and knows its line.
    }
    if (token == null) {
      linesRead += json.currentLocation().getLineNr() - 1;
    } else {
      readLinesOf(requireNonNull(blocks));
    }
    json.close();
    wholeBlock = null;
    return null;
  }

  /** Returns null at the end of the lines or the document. */
  private @Nullable T nextWithCare() throws IOException {
    while (parser != null || nextLine()) {
      try {
        T record = nextIn(requireNonNull(parser));
        if (record != null) {
          return record;
        }
      } catch (JsonProcessingException
          | CharConversionException
          | MalformedRecordException malformed) {
        T record = passOver(malformed);
        if (record != null) {
          return record;
        }
      }
    }
    return null;
  }

  /** Takes one step, and returns null unless that was a new record. */
  private @Nullable T nextIn(JsonParser json) throws IOException {
    JsonToken token = json.nextToken();
    recordLine = lineOf(json);
    if (token == null) {
      dropParser();
    } else if (token == JsonToken.START_OBJECT && givenFromBlock > 0) {
      givenFromBlock--;
      json.skipChildren();
    } else if (token == JsonToken.START_OBJECT) {
      return handler.read(json);
    } else if (token != JsonToken.END_ARRAY
        && !(token == JsonToken.START_ARRAY && json.getParsingContext().getParent().inRoot())) {
      throw JsonDecoder.notAnObject(json);
    }
    return null;
  }

  private boolean nextLine() throws IOException {
    if (lines == null || lines.readLine(line) == 0) {
      lines = null;
      return false;
    }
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
   * Fails unless the mode or a side path allows it. In a document, broken syntax leaves no place to
   * go on from.
   */
  private @Nullable T passOver(Exception malformed) throws IOException {
    InternalRow partial =
        malformed instanceof MalformedRecordException misfit ? misfit.partial() : null;
    if (document && (partial == null || options.isStrict())) {
      throw describe(malformed);
    }
    if (partial == null) {
      dropParser();
    }
    if (options.isStrict()) {
      input.reject(describe(malformed), line.toString());
      return null;
    }
    return handler.instead(line.toString(), partial);
  }

  private BadDataException describe(Exception malformed) {
    long at = document ? recordLine : linesBeforeRange.get() + linesRead;
    if (!(malformed instanceof IOException syntax)) {
      return input.badLine(at, String.valueOf(malformed.getMessage()), ReadOptions.LENIENT_ADVICE);
    }
    String reason = JsonDecoder.reasonOf(syntax);
    long stoppedAt =
        document && syntax instanceof JsonProcessingException json && json.getLocation() != null
            ? json.getLocation().getLineNr()
            : at;
    if (reason.contains("Invalid UTF-8")) {
      return input.undecodable(stoppedAt, UTF_8);
    }
    if (reason.contains("ALLOW_COMMENTS")) {
      return input.badLine(
          stoppedAt,
          "malformed JSON: this looks like a comment",
          "allowComments=\"true\" passes over comments");
    }
    if (document) {
      return input.badLine(
          stoppedAt, reason, stoppedAt > at ? "the record starts on line " + at : "");
    }
    String spread =
        reason.contains("end-of-input")
            ? "if records are spread over lines, add multiLine=\"true\"; "
            : "";
    return input.badLine(at, reason, spread + ReadOptions.LENIENT_ADVICE);
  }

  private long countLinesBeforeRange() {
    return blocks == null ? 0 : input.linesBefore(blocks.firstOffset());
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
