package dev.weir.engine.runtime.json;

import static dev.weir.engine.runtime.Scala.seq;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import dev.weir.engine.runtime.bytes.ByteWords;
import dev.weir.engine.runtime.bytes.ZoneOffsets;
import dev.weir.engine.runtime.text.MalformedRecordException;
import dev.weir.engine.runtime.text.ReadOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BaseGenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.json.JacksonParser;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.CannotParseJSONFieldException;
import org.apache.spark.sql.catalyst.util.EmptyJsonFieldValueException;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.catalyst.util.StringAsDataTypeException;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Turns a JSON object into a row, for files and Kafka values alike. Fields that are not wanted are
 * passed over without being decoded. It serves one thread.
 */
public final class JsonDecoder {
  private final JsonFactory factory;
  private final JacksonParser spark;
  private final JsonFields columns;
  private final InternalRow row;
  private final QuickDecoder.@Nullable Fields quick;
  private byte[] padded = new byte[0];
  private @Nullable String misfit;

  public JsonDecoder(ReadOptions options, StructType required) {
    JSONOptions json = sparkOptions(options);
    this.factory = factoryFor(json);
    this.spark = new JacksonParser(required, json, true, seq(List.of()));
    this.columns = new JsonFields(required, this::readerOf);
    this.row = new SpecificInternalRow(required);
    this.quick =
        readsBytes(options)
            ? new QuickDecoder.Fields(
                required,
                row,
                new QuickDecoder.Setting(json, this::aloneOf, new ZoneOffsets(json.zoneId())))
            : null;
  }

  /** Only Jackson keeps to limits that the options set. */
  static boolean readsBytes(ReadOptions options) {
    return options.fastPaths()
        && options.find("maxNestingDepth", "maxNumLen", "maxStringLen").isEmpty();
  }

  static JSONOptions sparkOptions(ReadOptions options) {
    return new JSONOptions(options.forSpark(), options.timeZone(), options.corruptColumn());
  }

  static JsonFactory factoryFor(JSONOptions options) {
    return options
        .buildJsonFactory()
        .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER.mappedFeature());
  }

  /**
   * Decodes UTF-8 bytes that hold exactly one object. The row holds until the next call.
   *
   * @throws MalformedRecordException if they hold anything else, or a value does not fit its column
   */
  public InternalRow decode(byte[] bytes) {
    if (quick != null && bytes.length <= JsonRecords.LONGEST_QUICK_BLOCK) {
      padded = ByteWords.padded(bytes, padded);
      if (padded[0] == '{' && quick.read(padded, 0) == bytes.length) {
        return row;
      }
    }
    try (JsonParser json = factory.createParser(bytes, 0, bytes.length)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw notAnObject(json);
      }
      read(json);
      if (json.nextToken() != null) {
        throw new JsonParseException(json, "more follows the object");
      }
      return row;
    } catch (IOException malformed) {
      throw new MalformedRecordException(reasonOf(malformed), null);
    }
  }

  /** Returns where the object ends whose values {@link #row} then holds, unless it is declined. */
  int readQuickly(byte[] bytes, int at) {
    return quick == null ? JsonBytes.DECLINED : quick.read(bytes, at);
  }

  InternalRow row() {
    return row;
  }

  private QuickDecoder.Plain aloneOf(DataType type) {
    JsonValues.Reader reader = readerOf(type);
    return (value, into, ordinal) -> {
      misfit = null;
      try (JsonParser json = factory.createParser(value)) {
        json.nextToken();
        readValue(json, reader, into, ordinal);
        return misfit == null;
      } catch (IOException malformed) {
        return false;
      }
    };
  }

  static JsonParseException notAnObject(JsonParser json) throws IOException {
    return new JsonParseException(
        json,
        "expected an object, but found " + Objects.requireNonNullElse(json.getText(), "nothing"));
  }

  /** Jackson's message may quote a location of its own, which is not the one in the file. */
  static String reasonOf(IOException malformed) {
    String message =
        malformed instanceof JsonProcessingException json
            ? json.getOriginalMessage()
            : String.valueOf(malformed.getMessage());
    return "malformed JSON: "
        + message.replaceAll("(?s) \\((start marker|for \\w+ starting) at .*", "");
  }

  /**
   * Reads the object whose opening brace the parser is at. A value that does not fit is reported
   * only after the closing brace, so reading can go on.
   */
  InternalRow read(JsonParser json) throws IOException {
    misfit = null;
    for (int ordinal = 0; ordinal < row.numFields(); ordinal++) {
      row.setNullAt(ordinal);
    }
    readFields(json, columns, row);
    if (misfit != null) {
      throw new MalformedRecordException("a value does not fit its column: " + misfit, row);
    }
    return row;
  }

  private JsonValues.Reader readerOf(DataType type) {
    JsonValues.Reader plain = JsonValues.of(type, spark.makeConverter(type));
    if (type instanceof StructType struct) {
      JsonFields fields = new JsonFields(struct, this::readerOf);
      int width = struct.length();
      return (json, parent, ordinal) -> {
        if (json.currentToken() == JsonToken.START_OBJECT) {
          InternalRow nested = new GenericInternalRow(width);
          readFields(json, fields, nested);
          parent.update(ordinal, nested);
        } else {
          plain.read(json, parent, ordinal);
        }
      };
    }
    if (type instanceof ArrayType array) {
      JsonValues.Reader element = readerOf(array.elementType());
      return (json, parent, ordinal) -> {
        if (json.currentToken() == JsonToken.START_ARRAY) {
          parent.update(ordinal, readElements(json, element));
        } else {
          plain.read(json, parent, ordinal);
        }
      };
    }
    if (type instanceof MapType map) {
      JsonValues.Reader value = readerOf(map.valueType());
      return (json, parent, ordinal) -> {
        if (json.currentToken() == JsonToken.START_OBJECT) {
          parent.update(ordinal, readEntries(json, value));
        } else {
          plain.read(json, parent, ordinal);
        }
      };
    }
    return plain;
  }

  private void readFields(JsonParser json, JsonFields fields, InternalRow into) throws IOException {
    for (JsonFields.Field field = fields.after(fields.begin(), json);
        field != null;
        field = fields.after(field, json)) {
      json.nextToken();
      if (field.reader == null) {
        json.skipChildren();
      } else if (fields.repeats(field)) {
        Object earlier = ((BaseGenericInternalRow) into).genericGet(field.ordinal);
        readValue(json, field.reader, into, field.ordinal);
        if (!Objects.equals(earlier, ((BaseGenericInternalRow) into).genericGet(field.ordinal))) {
          misfit = misfit == null ? repeated(field.name()) : misfit;
          into.setNullAt(field.ordinal);
        }
      } else {
        readValue(json, field.reader, into, field.ordinal);
      }
    }
  }

  private static String repeated(String key) {
    return "one object has the key '%s' twice, with different values".formatted(key);
  }

  private MapData readEntries(JsonParser json, JsonValues.Reader value) throws IOException {
    Map<UTF8String, @Nullable Object> entries = new LinkedHashMap<>();
    GenericInternalRow cell = new GenericInternalRow(1);
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      readValue(json, value, cell, 0);
      UTF8String key = UTF8String.fromString(name);
      boolean differs =
          entries.containsKey(key) && !Objects.equals(entries.get(key), cell.genericGet(0));
      misfit = misfit == null && differs ? repeated(name) : misfit;
      entries.put(key, differs ? null : cell.genericGet(0));
    }
    return new ArrayBasedMapData(
        new GenericArrayData(entries.keySet().toArray()),
        new GenericArrayData(entries.values().toArray()));
  }

  private GenericArrayData readElements(JsonParser json, JsonValues.Reader element)
      throws IOException {
    List<@Nullable Object> elements = new ArrayList<>();
    GenericInternalRow cell = new GenericInternalRow(1);
    while (json.nextToken() != JsonToken.END_ARRAY) {
      readValue(json, element, cell, 0);
      elements.add(cell.genericGet(0));
    }
    return new GenericArrayData(elements.toArray());
  }

  private void readValue(JsonParser json, JsonValues.Reader reader, InternalRow into, int ordinal)
      throws IOException {
    JsonToken first = json.currentToken();
    if (first == JsonToken.VALUE_NULL) {
      into.setNullAt(ordinal);
      return;
    }
    int depth = json.getParsingContext().getNestingDepth() - (first.isStructStart() ? 1 : 0);
    try {
      reader.read(json, into, ordinal);
    } catch (Exception failure) { // Scala throws checked exceptions without declaring them.
      Throwable cause = ExceptionUtils.getRootCause(failure);
      if (cause instanceof IOException broken && !(broken instanceof InputCoercionException)) {
        throw broken;
      }
      misfit = misfit == null ? describe(cause) : misfit;
      into.setNullAt(ordinal);
      while (json.getParsingContext().getNestingDepth() > depth) {
        json.nextToken();
      }
    }
  }

  /** Spark's own exceptions for this carry the facts as fields, and no message. */
  private static String describe(Throwable cause) {
    if (cause instanceof CannotParseJSONFieldException field) {
      return describe(field.fieldName(), field.fieldValue(), field.dataType());
    }
    if (cause instanceof StringAsDataTypeException field) {
      return describe(field.fieldName(), field.fieldValue(), field.dataType());
    }
    if (cause instanceof EmptyJsonFieldValueException empty) {
      return "an empty text is no " + empty.dataType().simpleString();
    }
    if (cause instanceof InputCoercionException overflow) {
      return overflow.getOriginalMessage();
    }
    return String.valueOf(cause.getMessage()).replaceAll("^\\[[A-Z_.]+] | SQLSTATE: \\w+", "");
  }

  private static String describe(@Nullable String field, String value, DataType type) {
    return "'%s'%s is no %s"
        .formatted(value, field == null ? "" : " in " + field, type.simpleString());
  }
}
