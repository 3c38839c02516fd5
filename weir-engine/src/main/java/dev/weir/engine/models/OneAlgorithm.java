package dev.weir.engine.models;

import dev.weir.engine.core.Invocation;
import dev.weir.engine.models.store.Draft;
import java.util.List;
import java.util.Map;

/** Trains one algorithm, once for each group of parameters. */
public abstract class OneAlgorithm extends Trainer {
  private final Algorithm algorithm;

  /** {@code train ... as RandomForest}. */
  public static final class Forest extends OneAlgorithm {
    public Forest() {
      super(Algorithm.RANDOM_FOREST);
    }
  }

  /** {@code train ... as GBTClassifier}. */
  public static final class BoostedClassifier extends OneAlgorithm {
    public BoostedClassifier() {
      super(Algorithm.GBT_CLASSIFIER);
    }
  }

  /** {@code train ... as GBTRegressor}. */
  public static final class BoostedRegressor extends OneAlgorithm {
    public BoostedRegressor() {
      super(Algorithm.GBT_REGRESSOR);
    }
  }

  /** {@code train ... as LogisticRegression}. */
  public static final class Logistic extends OneAlgorithm {
    public Logistic() {
      super(Algorithm.LOGISTIC_REGRESSION);
    }
  }

  /** {@code train ... as LinearRegression}. */
  public static final class Linear extends OneAlgorithm {
    public Linear() {
      super(Algorithm.LINEAR_REGRESSION);
    }

    @Override
    public List<String> aliases() {
      return List.of("LinearRegressionExt");
    }
  }

  /** {@code train ... as NaiveBayes}. */
  public static final class Bayes extends OneAlgorithm {
    public Bayes() {
      super(Algorithm.NAIVE_BAYES);
    }
  }

  /** {@code train ... as KMeans}. */
  public static final class Clusters extends OneAlgorithm {
    public Clusters() {
      super(Algorithm.K_MEANS);
    }
  }

  private OneAlgorithm(Algorithm algorithm) {
    this.algorithm = algorithm;
  }

  @Override
  public final String name() {
    return algorithm.title();
  }

  @Override
  public final String description() {
    return algorithm.description();
  }

  @Override
  public final Map<String, String> defaults() {
    return Parameters.defaults(algorithm.estimator());
  }

  @Override
  final List<Algorithm> offered() {
    return List.of(algorithm);
  }

  @Override
  final List<Algorithm> chosen(Invocation invocation) {
    return offered();
  }

  @Override
  final Draft.Part partOf(Draft draft, Algorithm trained, Invocation invocation) {
    return draft.part(name());
  }

  @Override
  final List<Fitting.Outcome> ordered(List<Fitting.Outcome> outcomes, Invocation invocation) {
    return outcomes;
  }

  @Override
  final String indexOf(Fitting.Outcome outcome) {
    return Integer.toString(outcome.fit().index());
  }
}
