package dev.weir.engine.runtime.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.primitives.Longs;
import dev.weir.engine.runtime.bytes.Utf8;
import java.io.IOException;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/**
 * Reads the usual spellings of JSON's plain values straight from the parser's buffer. Any other
 * goes to Spark's conversion, which defines the result.
 */
final class JsonValues {
  /** Reads the value that the parser is at, which is not null, into a row. */
  interface Reader {
    void read(JsonParser json, InternalRow row, int ordinal) throws IOException;
  }

  private static final Pattern WHOLE_NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,18})");

  private JsonValues() {}

  static Reader of(DataType type, Function1<JsonParser, Object> spark) {
    Reader plain = (json, row, ordinal) -> put(spark.apply(json), row, ordinal);
    if (type instanceof StringType) {
      return (json, row, ordinal) ->
          row.update(ordinal, json.currentToken().isStructStart() ? spark.apply(json) : text(json));
    }
    if (type instanceof LongType || type instanceof IntegerType) {
      return whole(type instanceof LongType, plain);
    }
    if (type instanceof DoubleType) {
      return (json, row, ordinal) -> {
        if (json.currentToken().isNumeric()) {
          row.setDouble(ordinal, json.getDoubleValue());
        } else {
          plain.read(json, row, ordinal);
        }
      };
    }
    return type instanceof DatetimeType ? new RepeatedTime(spark) : plain;
  }

  private static void put(@Nullable Object value, InternalRow row, int ordinal) {
    if (value == null) {
      row.setNullAt(ordinal);
    } else {
      row.update(ordinal, value);
    }
  }

  private static UTF8String text(JsonParser json) throws IOException {
    return Utf8.of(json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
  }

  /** Unlike Spark, it also takes "42": producers differ in whether they quote their ids. */
  private static Reader whole(boolean wide, Reader plain) {
    return (json, row, ordinal) -> {
      if (json.currentToken() != JsonToken.VALUE_NUMBER_INT) {
        Long quoted =
            json.currentToken() == JsonToken.VALUE_STRING
                    && WHOLE_NUMBER.matcher(json.getText()).matches()
                ? Longs.tryParse(json.getText())
                : null;
        if (quoted != null && wide) {
          row.setLong(ordinal, quoted);
        } else if (quoted != null && quoted == quoted.intValue()) {
          row.setInt(ordinal, quoted.intValue());
        } else {
          plain.read(json, row, ordinal);
        }
      } else if (wide) {
        row.setLong(ordinal, json.getLongValue());
      } else {
        row.setInt(ordinal, json.getIntValue());
      }
    };
  }

  /** Parsing a time is slow, and neighbouring events often share theirs. */
  private static final class RepeatedTime implements Reader {
    private final Function1<JsonParser, Object> spark;
    private String lastText = "";
    private @Nullable Object lastValue;

    RepeatedTime(Function1<JsonParser, Object> spark) {
      this.spark = spark;
    }

    @Override
    public void read(JsonParser json, InternalRow row, int ordinal) throws IOException {
      if (json.currentToken() != JsonToken.VALUE_STRING) {
        put(spark.apply(json), row, ordinal);
        return;
      }
      if (lastValue == null || !lastText.equals(json.getText())) {
        lastValue = spark.apply(json);
        lastText = json.getText();
      }
      put(lastValue, row, ordinal);
    }
  }
}
