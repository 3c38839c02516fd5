package dev.weir.engine.runtime.models;

import java.io.Serializable;

/**
 * A trained model, as executors hold it. Its raw scores are one for each class, or the one number
 * that it predicts.
 */
public interface Predictions extends Serializable {
  /** Computes raw scores for one thread. It may reuse the array that it returns. */
  @FunctionalInterface
  interface Scorer {
    double[] raw(Features features);
  }

  Scorer open();

  /** Turns a classifier's raw scores into probabilities, in place. */
  void toProbabilities(double[] raw);

  /** Returns the class, cluster or number that raw scores stand for. It may overwrite them. */
  double decide(double[] raw);
}
