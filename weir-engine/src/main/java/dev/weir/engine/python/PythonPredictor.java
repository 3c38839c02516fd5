package dev.weir.engine.python;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.weir.engine.access.Access;
import dev.weir.engine.catalyst.calls.Columns;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Predictor;
import dev.weir.engine.core.Schemas;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.functions.python.PythonLaunch;
import dev.weir.engine.models.store.Fit;
import dev.weir.engine.models.store.ModelFolder;
import dev.weir.engine.models.store.Report;
import dev.weir.engine.models.store.Training;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;

/** {@code register} and {@code predict} for a pickled model: a file, or what train has saved. */
final class PythonPredictor implements Predictor {
  private static final String PREDICT = "predict";
  private static final String PROBABILITIES = "predict_proba";
  private static final String PACKED_FEATURES = "features";

  private static final Option<Rendered> METHOD =
      Option.text("method", "The model's method, such as predict_proba; predict by default.");
  private static final Option<List<String>> FEATURES =
      Tables.namesOption(
          "featureCols",
          "The columns that predict passes; by default those the model names, or else 'features'.");
  private static final Option<Boolean> PASS_NULLS =
      Option.flag("passNulls", "Whether a row with a null feature is scored, rather than null.");
  private static final Option<DataType> RESULT =
      Schemas.typeOption("dataType", "The result's type; by default the model tells.");

  @Override
  public String name() {
    return PythonModel.NAME;
  }

  @Override
  public String description() {
    return "A model in the style of scikit-learn, saved by train, joblib or pickle.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(
        METHOD,
        ModelFolder.VERSION,
        FEATURES,
        PASS_NULLS,
        RESULT,
        PythonLaunch.INTERPRETER,
        PythonLaunch.TIMEOUT);
  }

  @Override
  public Step register(Invocation invocation, Rendered name) {
    if (invocation.options().find(FEATURES).isPresent()) {
      throw new ScriptException(
          invocation.path().position(),
          "featureCols is an option of predict; a function takes its features as arguments");
    }
    return loading(
        invocation,
        workspace -> {
          PythonLaunch.Started model = start(workspace, invocation, name);
          workspace.install(name.text(), model.function()::model);
          return Report.ofFields(workspace, model.description());
        });
  }

  @Override
  public Step predict(Invocation invocation, Rendered table) {
    return loading(
        invocation,
        workspace -> {
          Dataset<Row> rows = workspace.table(table);
          String output = methodOf(invocation).equals(PROBABILITIES) ? "probability" : "prediction";
          PythonLaunch.Started model = start(workspace, invocation, invocation.path());
          Column[] features =
              featuresOf(invocation, model.description()).stream()
                  .map(name -> Tables.column(Tables.field(rows, name, table.position()).name()))
                  .toArray(Column[]::new);
          return Optional.of(
              Tables.adding(
                  rows,
                  output,
                  Columns.call(rows, PythonModel.NAME, model.function()::model, features),
                  table.position()));
        });
  }

  private static List<String> featuresOf(Invocation invocation, JsonNode description) {
    List<String> named =
        Streams.stream(description.path("features")).map(JsonNode::asText).toList();
    return invocation
        .options()
        .find(FEATURES)
        .orElse(named.isEmpty() ? List.of(PACKED_FEATURES) : named);
  }

  /** A pickle runs whatever code it names. */
  private static Step loading(Invocation invocation, Step.Action use) {
    return ModelFolder.reading(invocation, use)
        .needing(Access.Kind.RUN_PYTHON, invocation.path().text());
  }

  private static String methodOf(Invocation invocation) {
    return invocation.options().find(METHOD).map(Rendered::text).orElse(PREDICT);
  }

  private static PythonLaunch.Started start(
      Workspace workspace, Invocation invocation, Rendered name) throws IOException {
    Options options = invocation.options();
    PythonLaunch launch = new PythonLaunch(workspace, options, "model", Optional.empty());
    launch.set("method", methodOf(invocation));
    launch.set("passNulls", options.find(PASS_NULLS).orElse(false));
    launch.set(PythonModel.WIDENED, "[]");
    byte[] pickle = pickleOf(workspace, invocation, launch);
    return launch.start(
        name,
        "cannot use the model '%s'".formatted(invocation.path()),
        options.find(RESULT),
        pickle);
  }

  /** Also tells the launch what the training noted. */
  private static byte[] pickleOf(Workspace workspace, Invocation invocation, PythonLaunch launch)
      throws IOException {
    Path path = new Path(invocation.locations().resolve(invocation.path()));
    FileSystem files = path.getFileSystem(workspace.sql().hadoop());
    if (!files.exists(path) || files.getFileStatus(path).isDirectory()) {
      Training training = new ModelFolder(workspace, invocation).open(PythonModel.NAME);
      training.fact(PythonModel.WIDENED).ifPresent(names -> launch.set(PythonModel.WIDENED, names));
      return training.read((saved, folder) -> bytesOf(saved, new Path(folder, PythonModel.FILE)));
    }
    if (invocation.options().find(ModelFolder.VERSION).isPresent()) {
      throw new ScriptException(
          invocation.path().position(),
          "the model '%s' is one file, which has no versions".formatted(invocation.path()));
    }
    return bytesOf(files, path);
  }

  private static byte[] bytesOf(FileSystem files, Path file) throws IOException {
    try (InputStream in = files.open(file)) {
      return in.readAllBytes();
    }
  }

  /** This tells what the training noted. Opening the pickle would run code. */
  @Override
  public Step explain(Invocation invocation) {
    return ModelFolder.reading(
        invocation,
        workspace -> {
          Training training = new ModelFolder(workspace, invocation).open(PythonModel.NAME);
          Report report = new Report(workspace);
          Fit.read(workspace, training).forEach(fit -> report.add(fit, training.relative(), "0"));
          return report.table();
        });
  }
}
