package dev.weir.bench.models;

import dev.weir.bench.SparkContender;
import dev.weir.bench.Timing;
import java.util.List;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.classification.GBTClassificationModel;
import org.apache.spark.ml.classification.LogisticRegressionModel;
import org.apache.spark.ml.classification.ProbabilisticClassificationModel;
import org.apache.spark.ml.classification.RandomForestClassificationModel;
import org.apache.spark.ml.regression.GBTRegressionModel;
import org.apache.spark.ml.regression.LinearRegressionModel;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** Times the same saved models in plain Spark, computing no column but the prediction. */
final class MllibScoring {
  private MllibScoring() {}

  public static void main(String[] arguments) throws Exception {
    try (SparkSession spark = SparkContender.start()) {
      for (Shape shape : Shape.matching(arguments[0])) {
        Dataset<Row> rows = spark.read().parquet(shape.table().folder().toString());
        Column[] columns = shape.table().columns().stream().map(rows::col).toArray(Column[]::new);
        Column assembled = org.apache.spark.ml.functions.array_to_vector(functions.array(columns));
        Model<?> model = load(shape);
        for (Column features : List.of(assembled, rows.col("features"))) {
          Dataset<Row> scored = model.transform(rows.select(features.as("features")));
          Timing.measureWarm(
              shape.name(), () -> scored.selectExpr("sum(prediction)").head().getDouble(0));
        }
      }
    }
  }

  private static Model<?> load(Shape shape) {
    String folder = shape.folder().resolve("_model_0/model/0").toString();
    Model<?> model =
        switch (shape.algorithm()) {
          case "RandomForest" -> RandomForestClassificationModel.load(folder);
          case "GBTClassifier" -> GBTClassificationModel.load(folder);
          case "GBTRegressor" -> GBTRegressionModel.load(folder);
          case "LogisticRegression" -> LogisticRegressionModel.load(folder);
          default -> LinearRegressionModel.load(folder);
        };
    if (model instanceof ProbabilisticClassificationModel<?, ?> classifier) {
      classifier.setRawPredictionCol("");
      classifier.setProbabilityCol("");
    }
    return model;
  }
}
