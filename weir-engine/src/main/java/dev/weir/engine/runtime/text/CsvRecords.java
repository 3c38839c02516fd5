package dev.weir.engine.runtime.text;

import static java.util.stream.Collectors.joining;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.util.Objects;
import org.apache.commons.io.input.SequenceReader;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.jspecify.annotations.Nullable;

/** Splits CSV into records with Spark's own parser, strictly, and knows each record's line. */
final class CsvRecords implements Closeable {
  /** Appended as a last line. If a field swallows it, a quote was never closed. */
  private static final String END_MARK = "\uFFFF\uFFFE";

  private final TextInput input;
  private final Charset charset;
  private final CsvParser parser;
  private final String lineBreak;
  private final int skipped;
  private long linesBefore;
  private @Nullable String[] record = new String[0];

  CsvRecords(TextInput input, ReadOptions options, CSVOptions csv) {
    this.input = input;
    this.charset = options.charset();
    this.skipped =
        options.find("skipFirstNLines").map(lines -> Integer.parseInt(lines.strip())).orElse(0);
    this.lineBreak = options.find("lineSep").orElse("\n");
    CsvParserSettings settings = csv.asParserSettings();
    settings.setSkipEmptyLines(false);
    this.parser = new CsvParser(settings);
    try {
      BufferedReader text = input.openText(charset);
      for (int line = 0; line < skipped && text.readLine() != null; line++) {
        linesBefore = line + 1L;
      }
      Reader lines = options.find("lineSep").isPresent() ? text : new CrLfFolding(text);
      parser.beginParsing(new SequenceReader(lines, new StringReader(lineBreak + END_MARK)));
    } catch (IOException | TextParsingException | IllegalStateException failure) {
      throw input.unreadable(failure, charset);
    }
  }

  /** Returns the next record that is not a blank line, or null at the end. */
  @Nullable String @Nullable [] next() {
    do {
      record = parseNext();
      String last = record.length == 0 ? null : record[record.length - 1];
      if (last != null && last.endsWith(END_MARK)) {
        close();
        if (record.length > 1 || !last.equals(END_MARK)) {
          throw bad(
              "a quote opens in this row and is never closed",
              "a quote inside a quoted field is written twice");
        }
        return null;
      }
      // The parser takes its line ending from the first line, and a file may mix them.
      if (last != null && last.endsWith("\r")) {
        record[record.length - 1] = last.substring(0, last.length() - 1);
      }
    } while (record.length == 0 || (record.length == 1 && isBlankLine()));
    return record;
  }

  /** A quoted empty field is a record: that is how a lone null is written. */
  private boolean isBlankLine() {
    return StringUtils.isBlank(record[0])
        && StringUtils.isBlank(parser.getContext().currentParsedContent());
  }

  private @Nullable String[] parseNext() {
    try {
      linesBefore = skipped + parser.getContext().currentLine();
      return Objects.requireNonNullElse(parser.parseNext(), new String[] {END_MARK});
    } catch (TextParsingException failure) {
      if (ExceptionUtils.indexOfType(failure, IOException.class) >= 0) {
        throw input.unreadable(failure, charset);
      }
      String message = String.valueOf(ExceptionUtils.getRootCause(failure).getMessage());
      throw message.contains("nescaped quote") || message.contains("following quoted value")
          ? bad(
              "a quoted field in this row is not closed, or holds a quote that is not doubled",
              "escape=\"\\\\\" reads quotes escaped by a backslash, and quote=\"\" reads quotes as plain text")
          : bad(String.valueOf(failure.getMessage()).lines().limit(2).collect(joining(" ")), "");
    }
  }

  BadDataException bad(String reason, String advice) {
    return input.badLine(line(), reason, advice);
  }

  void reject(BadDataException failure, String text) {
    input.reject(failure, text);
  }

  long line() {
    return linesBefore + 1;
  }

  @Override
  public void close() {
    parser.stopParsing();
  }
}
