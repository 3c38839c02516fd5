package dev.weir.engine.runtime.models;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.PredictionModel;
import org.apache.spark.ml.classification.DecisionTreeClassificationModel;
import org.apache.spark.ml.classification.GBTClassificationModel;
import org.apache.spark.ml.classification.LogisticRegressionModel;
import org.apache.spark.ml.classification.ProbabilisticClassificationModel;
import org.apache.spark.ml.classification.RandomForestClassificationModel;
import org.apache.spark.ml.linalg.DenseMatrix;
import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.VectorUDT;
import org.apache.spark.ml.regression.DecisionTreeRegressionModel;
import org.apache.spark.ml.regression.GBTRegressionModel;
import org.apache.spark.ml.regression.LinearRegressionModel;
import org.apache.spark.ml.tree.CategoricalSplit;
import org.apache.spark.ml.tree.ContinuousSplit;
import org.apache.spark.ml.tree.InternalNode;
import org.apache.spark.ml.tree.LeafNode;
import org.apache.spark.ml.tree.Node;
import org.apache.spark.ml.tree.Split;
import org.apache.spark.mllib.tree.impurity.GiniCalculator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.junit.jupiter.api.Test;

/** Random models and rows, on which the compiled answers must be MLlib's own, bit for bit. */
class CompiledPredictionsTest {
  private static final double[] EDGES = {
    0.0,
    -0.0,
    1,
    2,
    -1,
    0.5,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    1e10,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.NaN
  };

  private final Random random = new Random(11);
  private int size;
  private int classes;

  private void compare(Supplier<Model<?>> models) {
    for (int round = 0; round < 150; round++) {
      size = 1 + random.nextInt(round % 5 == 0 ? 300 : 12);
      classes = 2 + random.nextInt(3);
      Model<?> model = models.get();
      if (model instanceof ProbabilisticClassificationModel<?, ?> classifier
          && random.nextBoolean()) {
        double[] thresholds = random.doubles(classifier.numClasses(), 0.1, 1).toArray();
        thresholds[0] = random.nextInt(4) == 0 ? 0 : thresholds[0];
        classifier.setThresholds(thresholds);
      }
      Predictions compiled = SerializationUtils.clone(CompiledPredictions.of(model).orElseThrow());
      Predictions.Scorer scorer = compiled.open();
      Features features = new Features();
      for (int row = 0; row < 60; row++) {
        Vector vector = vector();
        features.point((InternalRow) new VectorUDT().serialize(vector));
        check(model, compiled, scorer.raw(features), vector, "round " + round + ", " + vector);
      }
    }
  }

  @SuppressWarnings("unchecked")
  private static void check(
      Model<?> model, Predictions compiled, double[] raw, Vector row, String place) {
    if (!(model instanceof ProbabilisticClassificationModel<?, ?>)) {
      assertThat((Object) compiled.decide(raw))
          .as(place)
          .isEqualTo(((PredictionModel<Vector, ?>) model).predict(row));
      return;
    }
    ProbabilisticClassificationModel<Vector, ?> reference =
        (ProbabilisticClassificationModel<Vector, ?>) model;
    assertThat(raw).as(place).isEqualTo(reference.predictRaw(row).toArray());
    assertThat(compiled.decide(raw.clone()))
        .as(place)
        .isEqualTo(reference.raw2prediction(reference.predictRaw(row)));
    compiled.toProbabilities(raw);
    assertThat(raw).as(place).isEqualTo(reference.predictProbability(row).toArray());
  }

  private double number() {
    return switch (random.nextInt(4)) {
      case 0 -> EDGES[random.nextInt(EDGES.length)];
      case 1 -> random.nextInt(8);
      case 2 -> random.nextInt(90);
      default -> random.nextInt(400) / 100.0 - 2;
    };
  }

  private Vector vector() {
    boolean tame = random.nextBoolean();
    double[] values =
        DoubleStream.generate(() -> random.nextInt(3) == 0 ? 0 : number())
            .filter(value -> !tame || Math.abs(value) < 100)
            .limit(size)
            .toArray();
    return random.nextBoolean() ? new DenseVector(values) : new DenseVector(values).toSparse();
  }

  private Split split() {
    int feature = random.nextInt(size);
    if (random.nextInt(3) > 0) {
      double threshold = number();
      return new ContinuousSplit(feature, Double.isNaN(threshold) ? 3 : threshold);
    }
    int categories = 2 + random.nextInt(random.nextBoolean() ? 6 : 90);
    double[] left =
        IntStream.range(0, categories)
            .filter(category -> random.nextBoolean())
            .asDoubleStream()
            .toArray();
    return new CategoricalSplit(feature, left, categories);
  }

  private Node node(int depth, double leafShare) {
    double[] counts = random.doubles(classes, 0.1, 9).toArray();
    GiniCalculator statistics = new GiniCalculator(counts, 5);
    return depth == 0 || random.nextDouble() < leafShare
        ? new LeafNode(random.nextGaussian(), 0, statistics)
        : new InternalNode(
            0, 0, 0, node(depth - 1, leafShare), node(depth - 1, leafShare), split(), statistics);
  }

  private Stream<Node> roots() {
    int depth = random.nextInt(13);
    double leafShare = depth > 7 ? 0.35 : random.nextInt(3) / 10.0;
    return Stream.generate(() -> node(depth, leafShare)).limit(1 + random.nextInt(13));
  }

  private DecisionTreeRegressionModel[] regressionTrees() {
    return roots()
        .map(root -> new DecisionTreeRegressionModel("tree", root, size))
        .toArray(DecisionTreeRegressionModel[]::new);
  }

  private double[] weights(int count) {
    return DoubleStream.generate(() -> random.nextInt(3) == 0 ? 0 : random.nextGaussian() / 20)
        .limit(count)
        .toArray();
  }

  @Test
  void forests() {
    compare(() ->
        new RandomForestClassificationModel(
            "forest",
            roots()
                .map(root -> new DecisionTreeClassificationModel("tree", root, size, classes))
                .toArray(DecisionTreeClassificationModel[]::new),
            size,
            classes));
  }

  @Test
  void boostedTrees() {
    compare(() -> {
      DecisionTreeRegressionModel[] trees = regressionTrees();
      return random.nextBoolean()
          ? new GBTClassificationModel("boosted", trees, weights(trees.length), size, 2)
          : new GBTRegressionModel("boosted", trees, weights(trees.length), size);
    });
  }

  @Test
  void linearModels() {
    compare(() -> {
      if (random.nextInt(3) == 0) {
        return new LinearRegressionModel(
            "line", new DenseVector(weights(size)).compressed(), random.nextGaussian());
      }
      int rows = random.nextBoolean() ? 1 : classes;
      return new LogisticRegressionModel(
          "logistic",
          new DenseMatrix(rows, size, weights(rows * size), true).compressedRowMajor(),
          new DenseVector(weights(rows)).compressed(),
          Math.max(2, rows),
          rows > 1);
    });
  }
}
