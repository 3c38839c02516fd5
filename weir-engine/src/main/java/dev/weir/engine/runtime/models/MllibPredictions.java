package dev.weir.engine.runtime.models;

import org.apache.spark.ml.Model;
import org.apache.spark.ml.PredictionModel;
import org.apache.spark.ml.classification.ClassificationModel;
import org.apache.spark.ml.classification.ProbabilisticClassificationModel;
import org.apache.spark.ml.clustering.BisectingKMeansModel;
import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.ml.linalg.Vector;

/** The plain path: MLlib's own model answers. */
public record MllibPredictions(Model<?> model) implements Predictions {
  @Override
  @SuppressWarnings("unchecked")
  public Scorer open() {
    if (model instanceof BisectingKMeansModel clusters) {
      return features -> new double[] {clusters.predict(features.asVector())};
    }
    if (model instanceof ClassificationModel<?, ?>) {
      return features -> classifier().predictRaw(features.asVector()).toArray();
    }
    PredictionModel<Vector, ?> regression = (PredictionModel<Vector, ?>) model;
    return features -> new double[] {regression.predict(features.asVector())};
  }

  @SuppressWarnings("unchecked")
  private ProbabilisticClassificationModel<Vector, ?> classifier() {
    return (ProbabilisticClassificationModel<Vector, ?>) model;
  }

  @Override
  public void toProbabilities(double[] raw) {
    classifier().raw2probabilityInPlace(new DenseVector(raw));
  }

  @Override
  public double decide(double[] raw) {
    return model instanceof ClassificationModel<?, ?>
        ? classifier().raw2prediction(new DenseVector(raw))
        : raw[0];
  }
}
