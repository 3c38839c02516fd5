package dev.weir.engine.models;

import dev.weir.engine.catalyst.calls.Columns;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.catalyst.models.ModelCalls;
import dev.weir.engine.catalyst.models.Score;
import dev.weir.engine.core.ClassNames;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.models.store.Draft;
import dev.weir.engine.models.store.Fit;
import dev.weir.engine.models.store.Training;
import dev.weir.engine.runtime.models.FeatureColumn;
import dev.weir.lang.text.Position;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.PredictionModel;
import org.apache.spark.ml.classification.ClassificationModel;
import org.apache.spark.ml.clustering.BisectingKMeansModel;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.NumericType;

/** One of MLlib's models with its encoding, and what a script can do with the two. */
record TrainedModel(SparkSession spark, Algorithm algorithm, Model<?> model, Encoding encoding) {
  static TrainedModel load(Workspace workspace, Training training, Fit fit) {
    return training.read((files, folder) -> {
      Algorithm algorithm =
          Algorithm.of(fit)
              .orElseThrow(() -> new IOException("Weir has no algorithm " + fit.estimator()));
      Model<?> model =
          algorithm.load(
              workspace.spark(), Training.forSpark(new Path(folder, Fit.modelFolder(fit.index()))));
      Labels numbered =
          model instanceof ClassificationModel<?, ?> classifier
              ? Labels.numbered(classifier.numClasses())
              : null;
      return new TrainedModel(
          workspace.spark(),
          algorithm,
          model,
          Encoding.read(training, fit.index()).orElse(new Encoding(List.of(), false, numbered)));
    });
  }

  void save(Draft.Part part, int index) throws IOException {
    ((MLWritable) model)
        .write()
        .session(spark)
        .save(new Path(part.folder(), Fit.modelFolder(index)).toString());
    encoding.write(part, index);
  }

  int features() {
    return model instanceof PredictionModel<?, ?> predictor
        ? predictor.numFeatures()
        : ((BisectingKMeansModel) model).numFeatures();
  }

  /** Returns functions that take the feature vector, whatever the model was trained on. */
  ModelCalls onVectors() {
    return new ModelCalls(spark, model, features(), Optional.empty());
  }

  private ModelCalls calls() {
    return new ModelCalls(spark, model, features(), encoding.rawColumns());
  }

  void register(Workspace workspace, String name) {
    ModelCalls calls = calls();
    Labels labels = encoding.labels();
    workspace.install(
        name, labels == null ? prediction(calls) : calls.giving(Score.Output.PROBABILITIES));
    if (labels != null) {
      workspace.installBeside(name, "_raw", calls.givingProbabilitiesInArray());
      workspace.installBeside(name, "_label", calls.givingLabel(labels.values(), labels.sqlType()));
    }
  }

  private FunctionDefinition prediction(ModelCalls calls) {
    return algorithm.task() == Task.CLUSTERING
        ? calls.givingCluster()
        : calls.giving(Score.Output.PREDICTION);
  }

  /** Returns a table with the columns that MLlib's {@code transform} would add. */
  Dataset<Row> predict(Dataset<Row> table, Position place) {
    List<String> inputs =
        encoding.columns().isEmpty()
            ? List.of(Parameters.column(model, "featuresCol").orElseThrow())
            : encoding.columns().stream().map(FeatureColumn::name).toList();
    Column[] features =
        inputs.stream()
            .map(name -> Tables.column(Tables.field(table, name, place).name()))
            .toArray(Column[]::new);
    ModelCalls calls = calls();
    String title = algorithm.title();
    Labels labels = encoding.labels();
    if (labels == null) {
      return adding(
          table, "predictionCol", Columns.call(table, title, prediction(calls), features), place);
    }
    // Each output is finished from the raw scores, so that the trees are walked once for them all.
    String raw = "raw " + model.uid();
    Dataset<Row> scored =
        table.withColumn(raw, Columns.call(table, title, calls.givingRaw(), features));
    Function<Score.Output, Column> finish =
        output -> Columns.call(scored, title, calls.finishing(output), Tables.column(raw));
    Column chosen = finish.apply(Score.Output.PREDICTION);
    Column label =
        Columns.call(
            scored, title, ModelCalls.labelling(labels.values(), labels.sqlType()), chosen);
    boolean numeric = labels.sqlType() instanceof NumericType;
    Dataset<Row> result = adding(scored, "rawPredictionCol", Tables.column(raw), place);
    result =
        adding(
            result,
            "probabilityCol",
            finish
                .apply(Score.Output.PROBABILITIES)
                .as("probability", ClassNames.of(labels.values())),
            place);
    result = adding(result, "predictionCol", numeric ? label.cast("double") : chosen, place);
    if (!numeric || !encoding.columns().isEmpty()) {
      result = Tables.adding(result, "predictedLabel", label, place);
    }
    return result.drop(raw);
  }

  private Dataset<Row> adding(Dataset<Row> table, String parameter, Column value, Position place) {
    return Parameters.column(model, parameter)
        .map(name -> Tables.adding(table, name, value, place))
        .orElse(table);
  }
}
