package dev.weir.engine.runtime.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.json.JsonInferSchema;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.jspecify.annotations.Nullable;

/** Notes every record of one input in a {@link Shape}. */
final class JsonSurvey implements JsonRecords.Handler<Shape> {
  private final ReadOptions options;
  private final JSONOptions json;
  private final JsonInferSchema spark;
  private final boolean strict;
  private final boolean notesUsually;
  private final Shape all = new Shape();
  private final Shape nothingMore = new Shape();
  private final QuickShape quick = new QuickShape(all, 0);

  private JsonSurvey(ReadOptions options) {
    this.options = options;
    this.json = JsonDecoder.sparkOptions(options);
    this.spark = new JsonInferSchema(json);
    this.strict = options.isStrict();
    this.notesUsually = !json.primitivesAsString() && !json.inferTimestamp();
  }

  static Shape of(TextInput input, ReadOptions options) {
    JsonSurvey survey = new JsonSurvey(options);
    new JsonRecords<>(input, options, survey).forEachRemaining(survey::keep);
    return survey.all;
  }

  private void keep(Shape ofRecord) {
    if (!strict) {
      all.merge(ofRecord);
    }
  }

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
    Shape own = strict ? all : new Shape();
    note(record, own);
    return own;
  }

  @Override
  public @Nullable Shape instead(String text, @Nullable InternalRow partial) {
    if (!options.dropsMalformed()) {
      all.field(options.corruptColumn()).add(DataTypes.StringType);
    }
    return null;
  }

  private void note(JsonParser value, Shape shape) throws IOException {
    JsonToken token = value.currentToken();
    if (token == JsonToken.START_OBJECT) {
      shape.fields();
      for (String name = value.nextFieldName(); name != null; name = value.nextFieldName()) {
        value.nextToken();
        note(value, shape.field(name));
      }
    } else if (token == JsonToken.START_ARRAY) {
      Shape elements = shape.elements();
      while (value.nextToken() != JsonToken.END_ARRAY) {
        note(value, elements);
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
}
