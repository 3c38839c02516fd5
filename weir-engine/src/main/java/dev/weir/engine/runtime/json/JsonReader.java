package dev.weir.engine.runtime.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import dev.weir.engine.runtime.text.TextReader;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads JSON files and texts. Types are inferred from every record. */
public record JsonReader(ReadOptions options) implements TextReader {
  @Override
  public boolean readsRanges() {
    return options.charset().equals(UTF_8) && options.find("lineSep").isEmpty();
  }

  @Override
  public StructType inferSchema(Inputs inputs) {
    JSONOptions json = JsonDecoder.sparkOptions(options);
    return inputs
        .survey(input -> JsonSurvey.of(input, options))
        .struct(new Shape.Style(json.prefersDecimal(), json.dropFieldIfAllNull()));
  }

  @Override
  public Iterator<InternalRow> read(TextInput input, StructType schema, StructType required) {
    if (options.diverts() && !required.equals(schema)) {
      // Which events are set aside must not depend on which columns a query uses.
      return TextReader.narrowed(read(input, schema, schema), schema, required);
    }
    JsonDecoder decoder = new JsonDecoder(options, required);
    int corruptOrdinal = List.of(required.fieldNames()).indexOf(options.corruptColumn());
    return new JsonRecords<>(
        input,
        options,
        new JsonRecords.Handler<>() {
          @Override
          public int readQuickly(byte[] bytes, int at) {
            return decoder.readQuickly(bytes, at);
          }

          @Override
          public InternalRow quickResult() {
            return decoder.row();
          }

          @Override
          public InternalRow read(JsonParser record) throws IOException {
            return decoder.read(record);
          }

          @Override
          public @Nullable InternalRow instead(String text, @Nullable InternalRow partial) {
            InternalRow row = partial != null ? partial : new GenericInternalRow(required.length());
            if (corruptOrdinal >= 0) {
              row.update(corruptOrdinal, UTF8String.fromString(text));
            }
            return options.dropsMalformed() ? null : row;
          }
        });
  }
}
