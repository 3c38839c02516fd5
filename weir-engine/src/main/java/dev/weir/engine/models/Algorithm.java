package dev.weir.engine.models;

import dev.weir.engine.models.store.Fit;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.classification.GBTClassificationModel;
import org.apache.spark.ml.classification.GBTClassifier;
import org.apache.spark.ml.classification.LogisticRegression;
import org.apache.spark.ml.classification.LogisticRegressionModel;
import org.apache.spark.ml.classification.NaiveBayes;
import org.apache.spark.ml.classification.NaiveBayesModel;
import org.apache.spark.ml.classification.RandomForestClassificationModel;
import org.apache.spark.ml.classification.RandomForestClassifier;
import org.apache.spark.ml.clustering.BisectingKMeans;
import org.apache.spark.ml.clustering.BisectingKMeansModel;
import org.apache.spark.ml.regression.GBTRegressionModel;
import org.apache.spark.ml.regression.GBTRegressor;
import org.apache.spark.ml.regression.LinearRegression;
import org.apache.spark.ml.regression.LinearRegressionModel;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.SparkSession;

/** The estimators of MLlib that {@code train} offers. None is loaded before it is used. */
enum Algorithm {
  RANDOM_FOREST("RandomForest", Task.CLASSIFICATION, "A random forest that classifies."),
  GBT_CLASSIFIER(
      "GBTClassifier", Task.CLASSIFICATION, "Boosted trees that tell two classes apart."),
  GBT_REGRESSOR("GBTRegressor", Task.REGRESSION, "Boosted trees that predict a number."),
  LOGISTIC_REGRESSION("LogisticRegression", Task.CLASSIFICATION, "A linear model that classifies."),
  LINEAR_REGRESSION("LinearRegression", Task.REGRESSION, "A linear model that predicts a number."),
  NAIVE_BAYES("NaiveBayes", Task.CLASSIFICATION, "A naive Bayes classifier."),
  K_MEANS("KMeans", Task.CLUSTERING, "Clusters, found by bisecting k-means.");

  private final String title;
  private final Task task;
  private final String description;

  Algorithm(String title, Task task, String description) {
    this.title = title;
    this.task = task;
    this.description = description;
  }

  /** Returns the algorithm that made a fit, unless it is none of MLlib's. */
  static Optional<Algorithm> of(Fit fit) {
    return Stream.of(values())
        .filter(algorithm -> algorithm.estimator().getClass().getName().equals(fit.estimator()))
        .findFirst();
  }

  String title() {
    return title;
  }

  Task task() {
    return task;
  }

  String description() {
    return description;
  }

  /** Trees split on categories as such; the others need a feature for each. */
  boolean growsTrees() {
    return this == RANDOM_FOREST || this == GBT_CLASSIFIER || this == GBT_REGRESSOR;
  }

  Estimator<?> estimator() {
    // As plain objects, so that verifying this class loads none of them.
    Object estimator =
        switch (this) {
          case RANDOM_FOREST -> new RandomForestClassifier();
          case GBT_CLASSIFIER -> new GBTClassifier();
          case GBT_REGRESSOR -> new GBTRegressor();
          case LOGISTIC_REGRESSION -> new LogisticRegression();
          case LINEAR_REGRESSION -> new LinearRegression();
          case NAIVE_BAYES -> new NaiveBayes();
          case K_MEANS -> new BisectingKMeans();
        };
    return (Estimator<?>) estimator;
  }

  Model<?> load(SparkSession spark, String folder) {
    MLReader<? extends Model<?>> reader =
        switch (this) {
          case RANDOM_FOREST -> RandomForestClassificationModel.read();
          case GBT_CLASSIFIER -> GBTClassificationModel.read();
          case GBT_REGRESSOR -> GBTRegressionModel.read();
          case LOGISTIC_REGRESSION -> LogisticRegressionModel.read();
          case LINEAR_REGRESSION -> LinearRegressionModel.read();
          case NAIVE_BAYES -> NaiveBayesModel.read();
          case K_MEANS -> BisectingKMeansModel.read();
        };
    reader.session(spark);
    return reader.load(folder);
  }
}
