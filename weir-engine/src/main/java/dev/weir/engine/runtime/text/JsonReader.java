package dev.weir.engine.runtime.text;

import static dev.weir.engine.runtime.Scala.seq;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.AbstractIterator;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.json.JacksonParser;
import org.apache.spark.sql.catalyst.json.JsonInferSchema;
import org.apache.spark.sql.catalyst.util.PartialResultException;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** Reads JSON with Spark's parser and conversions. Types are inferred from every record. */
public record JsonReader(ReadOptions options) implements TextReader {
  @Override
  public boolean readsRanges() {
    return options.charset().equals(UTF_8) && options.find("lineSep").isEmpty();
  }

  private JSONOptions sparkOptions() {
    return new JSONOptions(options.forSpark(Map.of()), options.timeZone(), options.corruptColumn());
  }

  @Override
  public StructType inferSchema(Inputs inputs) {
    JSONOptions json = sparkOptions();
    return inputs
        .survey(this::survey)
        .struct(
            new Shape.Style(DataTypes.LongType, json.prefersDecimal(), json.dropFieldIfAllNull()));
  }

  private Shape survey(TextInput input) {
    JSONOptions json = sparkOptions();
    JsonInferSchema spark = new JsonInferSchema(json);
    Shape shape = new Shape();
    try (JsonRecords records = new JsonRecords(input, options, json.buildJsonFactory())) {
      while (true) {
        try {
          JsonParser record = records.next();
          if (record == null) {
            return shape;
          }
          // A record that turns out to be malformed must leave no trace in the types.
          Shape own = options.isStrict() ? shape : new Shape();
          note(record, own, json, spark);
          if (!options.isStrict()) {
            shape.merge(own);
          }
        } catch (IOException malformed) {
          records.skipMalformed(malformed);
          if (!options.dropsMalformed()) {
            shape.field(options.corruptColumn()).add(DataTypes.StringType);
          }
        }
      }
    } catch (IOException failure) {
      throw input.unreadable(failure, options.charset());
    }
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
    JSONOptions json = sparkOptions();
    Function1<JsonParser, Object> convert =
        new JacksonParser(required, json, true, seq(List.of())).makeConverter(required);
    int corruptOrdinal = List.of(required.fieldNames()).indexOf(options.corruptColumn());
    try {
      JsonRecords records = new JsonRecords(input, options, json.buildJsonFactory());
      return new AbstractIterator<>() {
        @Override
        protected @Nullable InternalRow computeNext() {
          while (true) {
            try {
              JsonParser record = records.next();
              return record == null ? endOfData() : (InternalRow) convert.apply(record);
            } catch (
                Exception malformed) { // Scala throws checked exceptions without declaring them.
              String text = skip(malformed);
              if (!options.dropsMalformed()) {
                InternalRow row =
                    malformed instanceof PartialResultException partial
                        ? partial.partialResult()
                        : new GenericInternalRow(required.length());
                if (corruptOrdinal >= 0) {
                  row.update(corruptOrdinal, UTF8String.fromString(text));
                }
                return row;
              }
            }
          }
        }

        private String skip(Exception malformed) {
          try {
            return records.skipMalformed(malformed);
          } catch (IOException failure) {
            throw input.unreadable(failure, options.charset());
          }
        }
      };
    } catch (IOException failure) {
      throw input.unreadable(failure, options.charset());
    }
  }
}
