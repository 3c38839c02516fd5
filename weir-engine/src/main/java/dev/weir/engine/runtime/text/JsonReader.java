package dev.weir.engine.runtime.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.json.JsonInferSchema;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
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
        .survey(this::survey)
        .struct(new Shape.Style(json.prefersDecimal(), json.dropFieldIfAllNull()));
  }

  private Shape survey(TextInput input) {
    JSONOptions json = JsonDecoder.sparkOptions(options);
    JsonInferSchema spark = new JsonInferSchema(json);
    Shape shape = new Shape();
    QuickShape quick = new QuickShape(shape, 0);
    boolean strict = options.isStrict();
    boolean notesUsually = !json.primitivesAsString() && !json.inferTimestamp();
    Shape nothingMore = new Shape();
    JsonRecords.Handler<Shape> noting =
        new JsonRecords.Handler<>() {
          @Override
          public int readQuickly(byte[] bytes, int at) {
            return notesUsually && (strict || JsonBytes.isSoundLine(bytes, at))
                ? quick.take(bytes, at)
                : JsonBytes.DECLINED;
          }

          @Override
          public Shape quickResult() {
            return nothingMore;
          }

          @Override
          public Shape read(JsonParser record) throws IOException {
            // A record that turns out to be malformed must leave no trace in the types.
            Shape own = strict ? shape : new Shape();
            note(record, own, json, spark);
            return own;
          }

          @Override
          public @Nullable Shape instead(String text, @Nullable InternalRow partial) {
            if (!options.dropsMalformed()) {
              shape.field(options.corruptColumn()).add(DataTypes.StringType);
            }
            return null;
          }
        };
    new JsonRecords<>(input, options, noting)
        .forEachRemaining(
            own -> {
              if (!strict) {
                shape.merge(own);
              }
            });
    return shape;
  }

  private static void note(JsonParser value, Shape shape, JSONOptions json, JsonInferSchema spark)
      throws IOException {
    JsonToken token = value.currentToken();
    if (token == JsonToken.START_OBJECT) {
      shape.fields();
      for (String name = value.nextFieldName(); name != null; name = value.nextFieldName()) {
        value.nextToken();
        note(value, shape.field(name), json, spark);
      }
    } else if (token == JsonToken.START_ARRAY) {
      Shape elements = shape.elements();
      while (value.nextToken() != JsonToken.END_ARRAY) {
        note(value, elements, json, spark);
      }
    } else if (token.isNumeric() && !json.primitivesAsString()) {
      noteNumber(value, shape);
    } else if (token == JsonToken.VALUE_STRING && json.inferTimestamp()) {
      DataType type = spark.inferField(value);
      shape.add(type instanceof DatetimeType ? type : DataTypes.StringType);
    } else if (token != JsonToken.VALUE_NULL) {
      shape.add(
          token.isBoolean() && !json.primitivesAsString()
              ? DataTypes.BooleanType
              : DataTypes.StringType);
    }
  }

  private static void noteNumber(JsonParser value, Shape shape) throws IOException {
    if (!shape
        .numbers()
        .add(value.getTextCharacters(), value.getTextOffset(), value.getTextLength())) {
      if (value.isNaN()) {
        shape.numbers().addSpecial();
      } else {
        shape.add(DataTypes.StringType);
      }
    }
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
