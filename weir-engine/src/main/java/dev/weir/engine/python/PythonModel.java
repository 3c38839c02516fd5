package dev.weir.engine.python;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engine.access.Access;
import dev.weir.engine.catalyst.python.TableBatches;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Predictor;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.functions.python.PythonLaunch;
import dev.weir.engine.models.store.Draft;
import dev.weir.engine.models.store.Fit;
import dev.weir.engine.models.store.ModelFolder;
import dev.weir.engine.models.store.Report;
import dev.weir.engine.runtime.python.BatchWriter;
import dev.weir.engine.runtime.python.Message;
import dev.weir.engine.runtime.python.PythonException;
import dev.weir.engine.runtime.python.Worker;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;

/** {@code train ... as PythonModel}: runs Python on a table, and saves the model that it makes. */
public final class PythonModel implements Transform {
  static final String NAME = "PythonModel";
  static final String FILE = Fit.modelFolder(0) + "/model.pkl";

  /** A JSON list of the columns whose whole numbers pandas made floats. */
  static final String WIDENED = "widened";

  private static final Duration USUAL_TIMEOUT = Duration.ofDays(1);
  private static final Option<Rendered> CODE =
      Option.code(
          "code",
          "Python that defines train(df), or that reads df and leaves the variable model; df is the table in pandas.");

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "A model that Python code trains, with scikit-learn or its like.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(
        CODE, ModelFolder.KEEP_VERSION, PythonLaunch.INTERPRETER, PythonLaunch.TIMEOUT);
  }

  @Override
  public Optional<Predictor> predictor() {
    return Optional.of(new PythonPredictor());
  }

  @Override
  public Step run(Invocation invocation, Rendered table) {
    Rendered code = invocation.required(CODE);
    return ModelFolder.writing(
            invocation,
            workspace ->
                withWorker(
                    workspace,
                    invocation,
                    code,
                    inputOf(workspace, table),
                    (worker, rows) -> train(workspace, invocation, worker, rows, table)),
            workspace ->
                withWorker(
                    workspace,
                    invocation,
                    code,
                    inputOf(workspace, table),
                    (worker, rows) -> new Report(workspace).table()))
        .needing(Access.Kind.RUN_PYTHON, invocation.path().text());
  }

  private static Dataset<Row> inputOf(Workspace workspace, Rendered name) {
    Dataset<Row> table = Tables.whole(workspace, name);
    for (String column : table.columns()) {
      DataType type = Tables.field(table, column, name.position()).dataType();
      if (!BatchWriter.carries(type)) {
        throw new ScriptException(
            name.position(),
            "Python cannot be given the column '%s' of type %s"
                .formatted(column, type.catalogString()),
            "cast it to another type, or leave it out");
      }
    }
    return table;
  }

  private interface Work {
    Optional<Dataset<Row>> with(Worker worker, Dataset<Row> rows) throws IOException;
  }

  /** Setting the worker up compiles the source, and runs none of it. */
  private static Optional<Dataset<Row>> withWorker(
      Workspace workspace, Invocation invocation, Rendered code, Dataset<Row> rows, Work work)
      throws IOException {
    PythonLaunch launch =
        new PythonLaunch(workspace, invocation.options(), "training", Optional.of(code));
    try (Worker worker = new Worker(launch.program(USUAL_TIMEOUT, new byte[0]))) {
      worker.setUp();
      return work.with(worker, rows);
    } catch (PythonException failure) {
      throw launch.explain(failure, "the training failed", invocation.path().position());
    } finally {
      invocation.caller().working("");
    }
  }

  private static Optional<Dataset<Row>> train(
      Workspace workspace, Invocation invocation, Worker worker, Dataset<Row> rows, Rendered table)
      throws IOException {
    boolean numbered = invocation.options().find(ModelFolder.KEEP_VERSION).orElse(true);
    try (Draft draft = new ModelFolder(workspace, invocation).draft(numbered)) {
      Instant start = Instant.now();
      Message request = Message.of(Map.of());
      invocation.caller().working("sending '%s' to Python".formatted(table));
      long count = TableBatches.send(rows, batch -> worker.ask(request.carrying(batch)));
      if (count == 0) {
        throw new ScriptException(
            table.position(),
            "the table '%s' is empty, so nothing can be trained".formatted(table));
      }
      invocation.caller().working("training in Python on %d rows".formatted(count));
      Message model = worker.ask(request);

      Draft.Part part = draft.part(NAME);
      part.note(WIDENED, model.header().path(WIDENED).toString());
      try (OutputStream out = part.files().create(new Path(part.folder(), FILE))) {
        out.write(model.payload());
      }
      Fit fit = fitOf(model.header(), start);
      Fit.write(workspace, part, List.of(fit));
      Report report = new Report(workspace).add(fit, part.relative(), "0");
      draft.publish();
      return report.table();
    }
  }

  private static Fit fitOf(JsonNode outcome, Instant start) {
    Map<String, Double> metrics = new LinkedHashMap<>();
    outcome
        .path("metrics")
        .properties()
        .forEach(
            metric -> metrics.put(metric.getKey(), Double.valueOf(metric.getValue().asText())));
    return new Fit(
        0,
        outcome.path("estimator").asText(),
        metrics,
        Optional.empty(),
        start,
        Instant.now(),
        Map.of());
  }
}
