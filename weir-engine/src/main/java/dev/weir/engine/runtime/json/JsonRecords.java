package dev.weir.engine.runtime.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.base.ParserBase;
import com.google.common.base.Suppliers;
import com.google.common.collect.AbstractIterator;
import dev.weir.engine.runtime.text.BadDataException;
import dev.weir.engine.runtime.text.LineBlocks;
import dev.weir.engine.runtime.text.MalformedRecordException;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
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
 * <p>A line is first offered to the fast path, {@link JsonBytes}. Jackson reads those that it
 * declines, and alone says what is malformed.
 */
final class JsonRecords<T> extends AbstractIterator<T> implements Closeable {
  private static final int BUFFER_BYTES = 64 << 10;

  /** A text in a longer one could be past Jackson's limit. */
  static final int LONGEST_QUICK_BLOCK = 16 << 20;

  /** What to make of each record. */
  interface Handler<T> {
    /** Reads a record from its opening brace, and returns where it ends unless it is declined. */
    int readQuickly(byte[] bytes, int at);

    /** Returns what stands for the record that was last read quickly. */
    T quickResult();

    /** Reads from a record's opening brace to its closing one. */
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
  private final boolean quick;
  private final Text line = new Text();
  private final Supplier<Long> linesBeforeRange = Suppliers.memoize(this::countLinesBeforeRange);
  private @Nullable LineBlocks blocks;
  private @Nullable LineReader lines;
  private @Nullable JsonParser parser;
  private int nextInBlock;
  private long linesRead;
  private long recordLine = 1;

  JsonRecords(TextInput input, ReadOptions options, Handler<T> handler) {
    this.input = input;
    this.options = options;
    this.factory = JsonDecoder.factoryFor(JsonDecoder.sparkOptions(options));
    this.handler = handler;
    this.quick = JsonDecoder.readsBytes(options);
    try {
      this.document =
          options.find("multiLine").isEmpty()
              ? JsonHead.startsAsDocument(input, options, factory)
              : options.isSet("multiLine");
      this.bytes = input.openAsUtf8(options.charset());
      if (document) {
        parser = input.start() == 0 ? factory.createParser(bytes) : null;
      } else if (options.find("lineSep").isPresent()) {
        lines = new LineReader(bytes, BUFFER_BYTES, options.find("lineSep").get().getBytes(UTF_8));
      } else {
        blocks = new LineBlocks(bytes, input);
      }
    } catch (IOException failure) {
      throw input.unreadable(failure, options.charset());
    }
  }

  private static int lineOf(JsonParser json) {
    return ((ParserBase) json).getTokenLineNr();
  }

  @Override
  protected @Nullable T computeNext() {
    try {
      while (true) {
        T record = parser == null ? nextQuickly() : null;
        if (record == null && parser == null && !nextLine()) {
          break;
        }
        record = record != null ? record : nextWithCare();
        if (record != null) {
          return record;
        }
      }
      close();
      return endOfData();
    } catch (IOException failure) {
      throw input.unreadable(failure, options.charset());
    }
  }

  private boolean hasLineIn(LineBlocks block) throws IOException {
    if (nextInBlock < block.length()) {
      return true;
    }
    nextInBlock = 0;
    return block.next();
  }

  /** Returns null, and stays where it is, unless the next line is one usual record. */
  private @Nullable T nextQuickly() throws IOException {
    if (!quick || blocks == null || !hasLineIn(blocks) || blocks.length() > LONGEST_QUICK_BLOCK) {
      return null;
    }
    byte[] block = blocks.bytes();
    int start = JsonBytes.blanks(block, nextInBlock);
    int end = block[start] == '{' ? handler.readQuickly(block, start) : JsonBytes.DECLINED;
    end = end < 0 ? end : JsonBytes.restOfLine(block, end);
    if (end < 0) {
      return null;
    }
    nextInBlock = end;
    linesRead++;
    return handler.quickResult();
  }

  /** Returns null at the end of the line or the document. */
  private @Nullable T nextWithCare() throws IOException {
    T record = null;
    while (parser != null && record == null) {
      try {
        record = nextIn(parser);
      } catch (JsonProcessingException
          | CharConversionException
          | MalformedRecordException malformed) {
        record = passOver(malformed);
      }
    }
    return record;
  }

  /** Takes one step, and returns null unless that was a new record. */
  private @Nullable T nextIn(JsonParser json) throws IOException {
    JsonToken token = json.nextToken();
    recordLine = lineOf(json);
    if (token == null) {
      dropParser();
    } else if (token == JsonToken.START_OBJECT) {
      return handler.read(json);
    } else if (token != JsonToken.END_ARRAY
        && !(token == JsonToken.START_ARRAY && json.getParsingContext().getParent().inRoot())) {
      throw JsonDecoder.notAnObject(json);
    }
    return null;
  }

  private boolean nextLine() throws IOException {
    if (blocks != null && hasLineIn(blocks)) {
      int start = nextInBlock;
      nextInBlock = blocks.lineEndFrom(start);
      int end = nextInBlock;
      while (end > start && (blocks.bytes()[end - 1] == '\n' || blocks.bytes()[end - 1] == '\r')) {
        end--;
      }
      line.set(blocks.bytes(), start, end - start);
    } else if (lines == null || lines.readLine(line) == 0) {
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
