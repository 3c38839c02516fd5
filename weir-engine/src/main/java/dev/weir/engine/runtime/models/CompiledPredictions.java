package dev.weir.engine.runtime.models;

import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.classification.GBTClassificationModel;
import org.apache.spark.ml.classification.LogisticRegressionModel;
import org.apache.spark.ml.classification.ProbabilisticClassificationModel;
import org.apache.spark.ml.classification.RandomForestClassificationModel;
import org.apache.spark.ml.linalg.BLAS;
import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.ml.linalg.Matrix;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.regression.GBTRegressionModel;
import org.apache.spark.ml.regression.LinearRegressionModel;

/**
 * The fast path for trees and linear models. It adds in MLlib's order and with MLlib's BLAS, so
 * that its answers are MLlib's to the last bit.
 *
 * @param thresholds what each class's probability is divided by before the largest wins, or none
 * @param cut the margin that a binary logistic regression's second class must pass
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or printed.
public record CompiledPredictions(Kernel kernel, Link link, double[] thresholds, double cut)
    implements Predictions {
  private static final double[] NONE = {};

  /** Makes each thread's scorer. */
  interface Kernel extends Serializable {
    Scorer open();
  }

  /** How raw scores become probabilities. */
  enum Link {
    /** There are no classes. */
    IDENTITY,
    SHARES,
    LOGISTIC,
    LOG_LOSS,
    SOFTMAX
  }

  /** Returns empty for the kinds of model that are not compiled. */
  public static Optional<Predictions> of(Model<?> model) {
    double[] thresholds =
        model instanceof ProbabilisticClassificationModel<?, ?> classifier
                && classifier.isDefined(classifier.thresholds())
            ? classifier.getThresholds()
            : NONE;
    return Optional.ofNullable(
        switch (model) {
          case RandomForestClassificationModel forest ->
              of(Ensembles.voting(forest.trees(), forest.numClasses()), Link.SHARES, thresholds);
          case GBTClassificationModel boosted ->
              of(
                  twoSided(Ensembles.weighted(boosted.trees(), boosted.treeWeights())),
                  Link.LOG_LOSS,
                  thresholds);
          case GBTRegressionModel boosted ->
              of(Ensembles.weighted(boosted.trees(), boosted.treeWeights()), Link.IDENTITY, NONE);
          case LinearRegressionModel linear ->
              of(margin(linear.coefficients(), linear.intercept()), Link.IDENTITY, NONE);
          case LogisticRegressionModel logistic when logistic.coefficientMatrix().numRows() > 1 ->
              of(
                  margins(logistic.coefficientMatrix(), logistic.interceptVector().toArray()),
                  Link.SOFTMAX,
                  thresholds);
          case LogisticRegressionModel logistic ->
              new CompiledPredictions(
                  twoSided(margin(logistic.coefficients(), logistic.intercept())),
                  Link.LOGISTIC,
                  NONE,
                  Math.log(logistic.getThreshold() / (1.0 - logistic.getThreshold())));
          default -> null;
        });
  }

  private static Predictions of(Kernel kernel, Link link, double[] thresholds) {
    return new CompiledPredictions(kernel, link, thresholds, 0);
  }

  private static Kernel margin(Vector coefficients, double intercept) {
    return () -> {
      double[] raw = new double[1];
      return features -> {
        raw[0] = BLAS.dot(features.asVector(), coefficients) + intercept;
        return raw;
      };
    };
  }

  private static Kernel margins(Matrix coefficients, double[] intercepts) {
    return () -> {
      DenseVector raw = new DenseVector(new double[intercepts.length]);
      return features -> {
        System.arraycopy(intercepts, 0, raw.values(), 0, intercepts.length);
        BLAS.gemv(1.0, coefficients, features.asVector(), 1.0, raw);
        return raw.values();
      };
    };
  }

  /** A binary model's margin speaks for its second class, and against its first. */
  private static Kernel twoSided(Kernel margin) {
    return () -> {
      Scorer scorer = margin.open();
      double[] raw = new double[2];
      return features -> {
        raw[1] = scorer.raw(features)[0];
        raw[0] = -raw[1];
        return raw;
      };
    };
  }

  @Override
  public Scorer open() {
    return kernel.open();
  }

  @Override
  public void toProbabilities(double[] raw) {
    switch (link) {
      case IDENTITY -> throw new IllegalStateException("a regression has no probabilities");
      case SOFTMAX -> org.apache.spark.ml.impl.Utils.softmax(raw);
      case SHARES -> {
        double total = Ensembles.sum(raw);
        for (int index = 0; index < raw.length; index++) {
          raw[index] /= total;
        }
      }
      case LOGISTIC, LOG_LOSS -> {
        raw[0] = 1.0 / (1.0 + Math.exp((link == Link.LOGISTIC ? -1.0 : -2.0) * raw[0]));
        raw[1] = 1.0 - raw[0];
      }
    }
  }

  @Override
  public double decide(double[] raw) {
    if (link == Link.IDENTITY) {
      return raw[0];
    }
    if (link == Link.LOGISTIC) {
      return raw[1] > cut ? 1 : 0;
    }
    if (thresholds.length > 0) {
      toProbabilities(raw);
      for (int index = 0; index < raw.length; index++) {
        // A class whose probability and threshold are both zero never wins.
        double scaled = raw[index] / thresholds[index];
        raw[index] = Double.isNaN(scaled) ? Double.NEGATIVE_INFINITY : scaled;
      }
    }
    int best = 0;
    for (int index = 1; index < raw.length; index++) {
      best = raw[index] > raw[best] ? index : best;
    }
    return best;
  }
}
