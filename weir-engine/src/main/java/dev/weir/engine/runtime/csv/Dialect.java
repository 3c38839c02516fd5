package dev.weir.engine.runtime.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvReader.CsvReaderBuilder;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.weir.engine.runtime.text.ReadOptions;
import java.nio.charset.Charset;
import org.apache.spark.sql.catalyst.csv.CSVOptions;

/**
 * The characters that give a CSV text its structure.
 *
 * @param lineEnd what ends a record besides CR and LF, or nothing
 */
record Dialect(
    String separator,
    char quote,
    char escape,
    char comment,
    String lineEnd,
    boolean trimsLeading,
    boolean trimsTrailing) {
  /** The most characters of one field. It also bounds the search for a record's start. */
  static final int LONGEST_FIELD = 16 << 20;

  /** Stands for a character that the dialect does without. Text never holds it. */
  private static final char NONE = '\uFFFF';

  /** Takes a comma for the separator, if the options give none. */
  static Dialect of(ReadOptions options) {
    CSVOptions spark = options.forSparksCsv();
    char quote = spark.quote() == 0 ? NONE : spark.quote();
    return new Dialect(
        spark.delimiter(),
        quote,
        options.find("escape").isEmpty() || spark.escape() == 0 ? quote : spark.escape(),
        spark.isCommentSet() ? spark.comment() : NONE,
        options.find("lineSep").filter(end -> !end.matches("\r?\n|\r")).orElse(""),
        spark.ignoreLeadingWhiteSpaceInRead(),
        spark.ignoreTrailingWhiteSpaceInRead());
  }

  Dialect separatedBy(String other) {
    return new Dialect(other, quote, escape, comment, lineEnd, trimsLeading, trimsTrailing);
  }

  Dialect trimmingLeading() {
    return new Dialect(separator, quote, escape, comment, lineEnd, true, trimsTrailing);
  }

  /** Tells whether the text must be rewritten for the parser. */
  boolean needsTranslation() {
    return escape != quote || !lineEnd.isEmpty();
  }

  /** Tells whether {@link RecordStarts} can find its way in the bytes. */
  boolean readsRanges(Charset charset) {
    return (charset.equals(UTF_8)
            || charset.name().matches("US-ASCII|ISO-8859-\\d+|windows-125\\d"))
        && separator.matches("\\p{ASCII}")
        && (quote < 0x80 || quote == NONE)
        && comment == NONE
        && !(needsTranslation() || trimsLeading || trimsTrailing);
  }

  /** Tells whether {@link CsvBytes} can split the text. */
  boolean splitsBytes(ReadOptions options) {
    return options.fastPaths()
        && options.charset().equals(UTF_8)
        && readsRanges(UTF_8)
        && quote != NONE
        && options.findCount("skipLastNLines").orElse(0) == 0;
  }

  CsvReaderBuilder parser() {
    return de.siegmar.fastcsv.reader.CsvReader.builder()
        .fieldSeparator(separator)
        .quoteCharacter(quote)
        .commentStrategy(comment == NONE ? CommentStrategy.NONE : CommentStrategy.SKIP)
        .commentCharacter(comment)
        .trimWhitespacesAroundQuotes(trimsLeading || trimsTrailing)
        .skipEmptyLines(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .allowUnclosedQuote(false)
        .maxBufferSize(LONGEST_FIELD);
  }
}
