package dev.weir.engine.runtime.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.csv.UnivocityParser;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Function1;

/** Turns one CSV record, such as a Kafka value, into a row. It serves one thread. */
public final class CsvDecoder {
  /** Parsed after each record. If a field swallows it, a quote was never closed. */
  private static final String NEXT_LINE = "\n.";

  private static final int BUFFER_CHARACTERS = 512;

  private record Cell(StructField column, int place, Function1<String, Object> convert) {}

  private final CharsetDecoder utf8 = UTF_8.newDecoder();
  private final CsvParser parser;
  private final int width;
  private final List<Cell> cells;
  private final InternalRow row;

  public CsvDecoder(ReadOptions options, StructType schema, StructType required) {
    CSVOptions csv = CsvTable.sparkOptions(options, options.find("sep").orElse(","));
    CsvParserSettings settings = csv.asParserSettings();
    settings.setLineSeparatorDetectionEnabled(false);
    settings.getFormat().setLineSeparator("\n");
    settings.setSkipEmptyLines(false);
    settings.setInputBufferSize(BUFFER_CHARACTERS);
    UnivocityParser spark = new UnivocityParser(schema, csv);
    this.parser = new CsvParser(settings);
    this.width = schema.length();
    this.cells =
        Stream.of(required.fields())
            .map(
                column ->
                    new Cell(
                        column,
                        schema.fieldIndex(column.name()),
                        spark.makeConverter(column.name(), column.dataType(), true)))
            .toList();
    this.row = new GenericInternalRow(required.length());
  }

  /**
   * Decodes UTF-8 bytes that hold exactly one record. The row holds until the next call.
   *
   * @throws MalformedRecordException if they hold anything else, or a value does not fit its column
   */
  public InternalRow decode(byte[] bytes) {
    String[] fields = split(bytes);
    if (fields.length != width) {
      throw malformed("expected %d fields, but found %d".formatted(width, fields.length));
    }
    for (int ordinal = 0; ordinal < cells.size(); ordinal++) {
      Cell cell = cells.get(ordinal);
      try {
        row.update(ordinal, cell.convert.apply(fields[cell.place]));
      } catch (Exception misfit) { // Scala throws checked exceptions without declaring them.
        throw malformed(
            "'%s' in column %s is not of the type %s"
                .formatted(
                    fields[cell.place], cell.column.name(), cell.column.dataType().simpleString()));
      }
    }
    return row;
  }

  private String[] split(byte[] bytes) {
    try {
      String text = StringUtils.chomp(utf8.decode(ByteBuffer.wrap(bytes)).toString());
      List<String[]> records = parser.parseAll(new StringReader(text + NEXT_LINE), 2);
      if (records.size() != 2) {
        throw malformed(records.size() < 2 ? "a quote is never closed" : "more follows the record");
      }
      return records.get(0);
    } catch (CharacterCodingException undecodable) {
      throw malformed("these bytes are not valid UTF-8");
    } catch (TextParsingException unparsable) {
      throw malformed("a quoted field is not closed, or holds a quote that is not doubled");
    }
  }

  private static MalformedRecordException malformed(String reason) {
    return new MalformedRecordException("malformed CSV: " + reason, null);
  }
}
