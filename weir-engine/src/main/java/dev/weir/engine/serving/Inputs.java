package dev.weir.engine.serving;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.weir.engine.runtime.text.TextInput;
import dev.weir.engine.runtime.text.TextReader;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.io.StringWriter;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Reads the JSON array of a prediction's inputs. */
final class Inputs {
  private static final String FEATURE = "feature";
  private static final JsonFactory JSON = new JsonFactory();

  private Inputs() {}

  static ScriptException mistake(Prediction wanted, String message) {
    return new ScriptException(new Source("data", wanted.data()).at(0), message);
  }

  /** Returns the inputs as lines of JSON objects. */
  static String lines(Prediction wanted) throws IOException {
    StringWriter lines = new StringWriter();
    try (JsonParser data = JSON.createParser(wanted.data());
        JsonGenerator out =
            JSON.createGenerator(lines).setRootValueSeparator(new SerializedString("\n"))) {
      if (data.nextToken() != JsonToken.START_ARRAY) {
        throw mistake(wanted, "data must be a JSON array of inputs");
      }
      boolean isRow = wanted.input() == Prediction.Input.ROW;
      while (data.nextToken() != JsonToken.END_ARRAY) {
        if (isRow && !data.isExpectedStartObjectToken()) {
          throw mistake(wanted, "with dataType=row, each input is a JSON object");
        }
        if (!isRow) {
          out.writeStartObject();
          out.writeFieldName(FEATURE);
        }
        copyExactly(data, out);
        if (!isRow) {
          out.writeEndObject();
        }
      }
    } catch (JsonProcessingException malformed) {
      throw mistake(wanted, "data is not JSON: " + malformed.getOriginalMessage());
    }
    return lines.toString();
  }

  private static void copyExactly(JsonParser value, JsonGenerator out) throws IOException {
    int depth = 0;
    do {
      JsonToken token = value.currentToken();
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      out.copyCurrentEventExact(value);
    } while (depth > 0 && value.nextToken() != null);
  }

  static StructType schemaOf(Prediction.Input kind, TextReader reader, TextInput input) {
    return switch (kind) {
      case ROW -> reader.inferSchema(TextReader.only(input)).asNullable();
      case STRING -> new StructType().add(FEATURE, DataTypes.StringType);
      case DENSE_VECTOR ->
          new StructType().add(FEATURE, DataTypes.createArrayType(DataTypes.DoubleType));
      case SPARSE_VECTOR ->
          new StructType()
              .add(FEATURE, DataTypes.createMapType(DataTypes.StringType, DataTypes.DoubleType));
    };
  }
}
