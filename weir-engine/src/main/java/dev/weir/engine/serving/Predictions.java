package dev.weir.engine.serving;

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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** Answers a session's predictions. Each query is compiled once, and then needs no Spark job. */
public final class Predictions {
  private static final int MOST_COMPILED = 64;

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
    return call.run(workspace -> {
      String lines = Inputs.lines(wanted);
      if (lines.isEmpty()) {
        return List.of();
      }
      TextReader reader =
          new JsonReader(ReadOptions.of(Map.of(), workspace.sql().timeZone().getId()));
      TextInput input = TextInput.ofText("data", lines);
      StructType schema = Inputs.schemaOf(wanted.input(), reader, input);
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
      throw Inputs.mistake(
          wanted, "input %d: %s".formatted(results.size() + 1, misfit.getMessage()));
    }
    return results;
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
