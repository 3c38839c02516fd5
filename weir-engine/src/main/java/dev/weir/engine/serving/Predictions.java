package dev.weir.engine.serving;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.weir.engine.catalyst.results.ResultRows;
import dev.weir.engine.catalyst.results.RowFunction;
import dev.weir.engine.core.Functions;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.json.JsonReader;
import dev.weir.engine.runtime.text.MalformedRecordException;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import dev.weir.engine.runtime.text.TextReader;
import dev.weir.engine.script.JavaCall;
import dev.weir.engine.script.SessionContext;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.results.ResultSink;
import dev.weir.lang.text.Source;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Answers a session's predictions. Each query is compiled once, and then needs no Spark job. */
public final class Predictions {
  private static final int MOST_COMPILED = 64;
  private static final String FEATURE = "feature";
  private static final JsonFactory JSON = new JsonFactory();

  /** All that the compiled form depends on. */
  private record Key(
      String select,
      Prediction.Input input,
      int size,
      StructType schema,
      Map<String, Functions.Installed> functions,
      Map<String, String> settings) {}

  private final SessionContext session;
  private final Cache<Key, Optional<RowFunction>> compiled =
      CacheBuilder.newBuilder().maximumSize(MOST_COMPILED).build();

  public Predictions(SessionContext session) {
    this.session = session;
  }

  /** Returns one row of JSON for each input, in order and without null fields. */
  public List<String> of(Prediction wanted) {
    JavaCall call = JavaCall.on(session, "sql", "select " + wanted.select());
    return call.run(
        workspace -> {
          String lines = lines(wanted);
          if (lines.isEmpty()) {
            return List.of();
          }
          TextReader reader =
              new JsonReader(ReadOptions.of(Map.of(), workspace.sql().timeZone().getId()));
          TextInput input = TextInput.ofText("data", lines);
          StructType schema = schemaOf(wanted.input(), reader, input);
          Optional<RowFunction> function = compile(wanted, schema, call, workspace);
          if (function.isPresent()) {
            return apply(function.get(), lines, wanted);
          }
          List<String> results = new ArrayList<>();
          ResultRows.deliver(
              select(
                  workspace.sql().readInline(reader, input, Optional.of(schema)),
                  wanted,
                  call,
                  workspace),
              new Collecting(results));
          if (results.size() != lines.lines().count()) {
            throw new ScriptException(
                call.name().position(), "a prediction must give one row for each input");
          }
          return results;
        });
  }

  private Optional<RowFunction> compile(
      Prediction wanted, StructType schema, JavaCall call, Workspace workspace) {
    Key key =
        new Key(
            wanted.select(),
            wanted.input(),
            wanted.size(),
            schema,
            workspace.functions().visible(),
            Map.copyOf(session.settings()));
    Optional<RowFunction> function = compiled.getIfPresent(key);
    if (function == null) {
      function =
          RowFunction.of(
              select(RowFunction.input(workspace.spark(), schema), wanted, call, workspace),
              schema);
      compiled.put(key, function);
    }
    return function;
  }

  private static List<String> apply(RowFunction function, String lines, Prediction wanted) {
    List<String> results = new ArrayList<>();
    try {
      lines.lines().forEach(line -> results.add(function.apply(line)));
    } catch (MalformedRecordException misfit) {
      throw inData(wanted, "input %d: %s".formatted(results.size() + 1, misfit.getMessage()));
    }
    return results;
  }

  private static ScriptException inData(Prediction wanted, String mistake) {
    return new ScriptException(new Source("data", wanted.data()).at(0), mistake);
  }

  /** Returns the inputs as lines of JSON objects. */
  private static String lines(Prediction wanted) throws IOException {
    StringWriter lines = new StringWriter();
    try (JsonParser data = JSON.createParser(wanted.data());
        JsonGenerator out =
            JSON.createGenerator(lines).setRootValueSeparator(new SerializedString("\n"))) {
      if (data.nextToken() != JsonToken.START_ARRAY) {
        throw inData(wanted, "data must be a JSON array of inputs");
      }
      boolean isRow = wanted.input() == Prediction.Input.ROW;
      while (data.nextToken() != JsonToken.END_ARRAY) {
        if (isRow && !data.isExpectedStartObjectToken()) {
          throw inData(wanted, "with dataType=row, each input is a JSON object");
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
      throw inData(wanted, "data is not JSON: " + malformed.getOriginalMessage());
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

  private static StructType schemaOf(Prediction.Input kind, TextReader reader, TextInput input) {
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

  private static Dataset<Row> select(
      Dataset<Row> rows, Prediction wanted, JavaCall call, Workspace workspace) {
    Dataset<Row> inputs =
        switch (wanted.input()) {
          case ROW, STRING -> rows;
          case DENSE_VECTOR -> rows.selectExpr("vec_dense(feature) as feature");
          case SPARSE_VECTOR ->
              rows.selectExpr(
                  "vec_sparse("
                      + wanted.size()
                      + ", cast(feature as map<int, double>)) as feature");
        };
    Dataset<Row> result =
        inputs.select(workspace.parse(call.name()).selected().toArray(Column[]::new));
    // It could run for hours, and a prediction is no job that anyone can see or stop.
    if (RowFunction.hasSubquery(result)) {
      throw new ScriptException(call.name().position(), "a prediction cannot have a subquery");
    }
    return result;
  }

  private record Collecting(List<String> rows) implements ResultSink {
    @Override
    public boolean keepsNulls() {
      return false;
    }

    @Override
    public void start(List<dev.weir.lang.results.Column> columns) {}

    @Override
    public void row(String json) {
      rows.add(json);
    }

    @Override
    public void end() {}
  }
}
