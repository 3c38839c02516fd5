package dev.weir.engine.models;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.unwrap_udt;

import dev.weir.engine.catalyst.calls.Columns;
import dev.weir.engine.catalyst.models.ModelCalls;
import dev.weir.engine.catalyst.models.Score;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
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

  /** Refuses, before any fit, a table on which the metrics would mean nothing. */
  static void check(Examples judge, Examples trained, Lesson lesson, Consumer<String> notices) {
    int size = judge.check();
    if (size != lesson.vectorSize()) {
      throw new ScriptException(
          judge.name().position(),
          "the vectors in '%s' have %d features, and those in '%s' have %d"
              .formatted(judge.name(), size, trained.name(), lesson.vectorSize()));
    }
    if (!lesson.labelsFound().isEmpty()) {
      checkLabels(
          judge,
          trained,
          new Labels(lesson.labelsFound(), trained.label().orElseThrow().dataType().sql()),
          notices);
    }
  }

  private static void checkLabels(
      Examples judge, Examples trained, Labels known, Consumer<String> notices) {
    Column isNew =
        known.classOf(judge.table(), judge.label().orElseThrow()).equalTo(known.values().size());
    Row counts = judge.table().select(count_if(isNew), count(lit(1))).head();
    Rendered name = judge.name();
    if (counts.getLong(0) == counts.getLong(1)) {
      throw new ScriptException(
          name.position(),
          "no row of '%s' has a label that '%s' has".formatted(name, trained.name()));
    }
    if (counts.getLong(0) > 0) {
      notices.accept(
          "%d of the %d rows of '%s' have a label that '%s' lacks, and count as wrong"
              .formatted(counts.getLong(0), counts.getLong(1), name, trained.name()));
    }
  }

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
    List<Double> values = new ArrayList<>(ofPredictions(task, scored));
    if (task == Task.CLASSIFICATION && binary) {
      values.add(
          areaUnderCurve(
              input,
              Columns.call(input, "auc", calls.giving(Score.Output.PROBABILITIES), features),
              requireNonNull(encoding.labels()).values().size() - 1));
    }
    Map<String, Double> metrics = new LinkedHashMap<>();
    values.forEach(value -> metrics.put(task.metrics().get(metrics.size()), value));
    return metrics;
  }

  /** Returns those of a task's metrics, in their order, that need no probabilities. */
  static List<Double> ofPredictions(Task task, Dataset<Row> scored) {
    return switch (task) {
      case CLASSIFICATION -> {
        MulticlassMetrics all = new MulticlassClassificationEvaluator().getMetrics(scored);
        yield List.of(
            all.weightedFMeasure(), all.weightedPrecision(), all.weightedRecall(), all.accuracy());
      }
      case REGRESSION -> {
        RegressionMetrics all = new RegressionEvaluator().getMetrics(scored);
        yield List.of(
            all.rootMeanSquaredError(), all.meanSquaredError(), all.r2(), all.meanAbsoluteError());
      }
      case CLUSTERING ->
          List.of(
              scored.select("prediction").distinct().count() > 1
                  ? new ClusteringEvaluator().evaluate(scored)
                  : Double.NaN);
    };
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
