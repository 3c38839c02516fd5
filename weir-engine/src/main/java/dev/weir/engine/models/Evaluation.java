package dev.weir.engine.models;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.unwrap_udt;

import dev.weir.engine.catalyst.Columns;
import dev.weir.engine.catalyst.models.ModelCalls;
import dev.weir.engine.catalyst.models.Score;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.ml.evaluation.BinaryClassificationEvaluator;
import org.apache.spark.ml.evaluation.ClusteringEvaluator;
import org.apache.spark.ml.evaluation.MulticlassClassificationEvaluator;
import org.apache.spark.ml.evaluation.RegressionEvaluator;
import org.apache.spark.mllib.evaluation.MulticlassMetrics;
import org.apache.spark.mllib.evaluation.RegressionMetrics;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Judges a model on a table, with the scoring that {@code predict} uses and MLlib's metrics. */
final class Evaluation {
  private Evaluation() {}

  static Map<String, Double> of(TrainedModel model, Examples examples, boolean binary) {
    Encoding encoding = model.encoding();
    Task task = model.algorithm().task();
    Dataset<Row> input =
        examples
            .table()
            .select(
                examples.vector(encoding).as("features"),
                (task == Task.CLUSTERING ? lit(0.0) : examples.target(encoding)).as("label"));
    ModelCalls calls = model.onVectors();
    Column features = col("features");
    Dataset<Row> scored =
        input.withColumn(
            "prediction",
            Columns.call(input, "prediction", calls.giving(Score.Output.PREDICTION), features));
    List<Double> values = new ArrayList<>();
    switch (task) {
      case CLASSIFICATION -> {
        MulticlassMetrics all = new MulticlassClassificationEvaluator().getMetrics(scored);
        Collections.addAll(
            values,
            all.weightedFMeasure(),
            all.weightedPrecision(),
            all.weightedRecall(),
            all.accuracy());
        if (binary) {
          values.add(
              areaUnderCurve(
                  input,
                  Columns.call(input, "auc", calls.giving(Score.Output.PROBABILITIES), features),
                  requireNonNull(encoding.labels()).values().size() - 1));
        }
      }
      case REGRESSION -> {
        RegressionMetrics all = new RegressionEvaluator().getMetrics(scored);
        Collections.addAll(
            values,
            all.rootMeanSquaredError(),
            all.meanSquaredError(),
            all.r2(),
            all.meanAbsoluteError());
      }
      case CLUSTERING ->
          values.add(
              scored.select("prediction").distinct().count() > 1
                  ? new ClusteringEvaluator().evaluate(scored)
                  : Double.NaN);
    }
    Map<String, Double> metrics = new LinkedHashMap<>();
    values.forEach(value -> metrics.put(task.metrics().get(metrics.size()), value));
    return metrics;
  }

  private static double areaUnderCurve(Dataset<Row> input, Column probabilities, int positive) {
    Dataset<Row> ranked =
        input.select(
            unwrap_udt(probabilities).getField("values").getItem(positive).as("rawPrediction"),
            col("label").equalTo(positive).cast("double").as("label"));
    // No bins, so that the curve is exact.
    return new BinaryClassificationEvaluator().setNumBins(0).evaluate(ranked);
  }
}
