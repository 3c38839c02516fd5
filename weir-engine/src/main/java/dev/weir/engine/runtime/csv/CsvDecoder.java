package dev.weir.engine.runtime.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.runtime.grid.CellReader;
import dev.weir.engine.runtime.grid.Cells;
import dev.weir.engine.runtime.grid.Conventions;
import dev.weir.engine.runtime.text.MalformedRecordException;
import dev.weir.engine.runtime.text.ReadOptions;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.types.StructType;

/** Turns one CSV record, such as a Kafka value, into a row. It serves one thread. */
public final class CsvDecoder {
  private final CharsetDecoder utf8 = UTF_8.newDecoder();
  private final Dialect dialect;
  private final int width;
  private final int[] places;
  private final List<CellReader> readers;
  private final Cells fields = new Cells();
  private final Cells surplus = new Cells();
  private final InternalRow row;

  public CsvDecoder(ReadOptions options, StructType schema, StructType required) {
    Conventions conventions = new Conventions(options);
    this.dialect = Dialect.of(options);
    this.width = schema.length();
    this.places = Stream.of(required.fieldNames()).mapToInt(schema::fieldIndex).toArray();
    this.readers =
        Stream.of(required.fields()).map(column -> CellReader.of(column, conventions)).toList();
    this.row = new SpecificInternalRow(required);
  }

  /**
   * Decodes UTF-8 bytes that hold exactly one record. The row holds until the next call.
   *
   * @throws MalformedRecordException if they hold anything else, or a value does not fit its column
   */
  public InternalRow decode(byte[] bytes) {
    split(bytes);
    if (fields.count() != width) {
      throw malformed("expected %d fields, but found %d".formatted(width, fields.count()));
    }
    for (int ordinal = 0; ordinal < places.length; ordinal++) {
      if (!readers.get(ordinal).read(fields, places[ordinal], row, ordinal)) {
        throw malformed(readers.get(ordinal).complaint(fields, places[ordinal]).reason());
      }
    }
    return row;
  }

  private void split(byte[] bytes) {
    try {
      CsvRecords records = new CsvRecords(utf8.decode(ByteBuffer.wrap(bytes)).toString(), dialect);
      if (!records.next(fields)) {
        fields.padTo(1);
      } else if (records.next(surplus)) {
        throw malformed("more follows the record");
      }
    } catch (CharacterCodingException undecodable) {
      throw malformed("these bytes are not valid UTF-8");
    } catch (CsvRecords.BrokenQuoteException broken) {
      throw malformed(broken.complaint().reason());
    }
  }

  private static MalformedRecordException malformed(String reason) {
    return new MalformedRecordException("malformed CSV: " + reason, null);
  }
}
