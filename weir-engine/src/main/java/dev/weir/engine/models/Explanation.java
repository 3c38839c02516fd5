package dev.weir.engine.models;

import static dev.weir.engine.runtime.Scala.list;

import dev.weir.engine.core.Workspace;
import dev.weir.engine.models.store.Fit;
import dev.weir.engine.models.store.Report;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.classification.ClassificationModel;
import org.apache.spark.ml.classification.GBTClassificationModel;
import org.apache.spark.ml.classification.LogisticRegressionModel;
import org.apache.spark.ml.classification.NaiveBayesModel;
import org.apache.spark.ml.classification.RandomForestClassificationModel;
import org.apache.spark.ml.clustering.BisectingKMeansModel;
import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.ml.linalg.Matrix;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.regression.GBTRegressionModel;
import org.apache.spark.ml.regression.LinearRegressionModel;
import org.apache.spark.ml.tree.TreeEnsembleModel;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Describes a model in rows of name and value. */
final class Explanation {
  private Explanation() {}

  static Dataset<Row> of(Workspace workspace, TrainedModel trained, Choice choice) {
    Model<?> model = trained.model();
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("uid", model.uid());
    facts.put("numFeatures", trained.features());
    if (model instanceof ClassificationModel<?, ?> classifier) {
      facts.put("numClasses", classifier.numClasses());
    }
    addOwnFacts(model, facts);
    Encoding encoding = trained.encoding();
    if (!encoding.columns().isEmpty()) {
      List<String> names = encoding.featureNames();
      facts.put("features", names);
      for (String fact : List.of("featureImportances", "coefficients")) {
        if (facts.get(fact) instanceof Vector values) {
          IntStream.range(0, names.size())
              .forEach(index -> facts.put(fact + "." + names.get(index), values.apply(index)));
        }
      }
    }
    if (encoding.labels() != null) {
      facts.put("labels", encoding.labels().values());
    }
    facts.put(
        "modelPath", choice.training().relative() + "/" + Fit.modelFolder(choice.fit().index()));
    facts.put("algIndex", choice.index());
    choice.fit().metrics().forEach((name, value) -> facts.put("metrics." + name, value));
    Parameters.current(model)
        .forEach((name, value) -> facts.put("fitParam.[group]." + name, value));
    return workspace.textTable(
        Report.COLUMNS,
        facts.entrySet().stream()
            .map(fact -> List.of(fact.getKey(), fact.getValue().toString()))
            .toList());
  }

  private static void addOwnFacts(Model<?> model, Map<String, Object> facts) {
    if (model instanceof TreeEnsembleModel<?> ensemble) {
      facts.put("numTrees", ensemble.treeWeights().length);
      facts.put("treeWeights", new DenseVector(ensemble.treeWeights()));
      facts.put("totalNumNodes", ensemble.totalNumNodes());
      facts.put(
          "featureImportances",
          model instanceof RandomForestClassificationModel forest
              ? forest.featureImportances()
              : model instanceof GBTClassificationModel boosted
                  ? boosted.featureImportances()
                  : ((GBTRegressionModel) model).featureImportances());
    } else if (model instanceof LinearRegressionModel linear) {
      facts.put("coefficients", linear.coefficients());
      facts.put("intercept", linear.intercept());
    } else if (model instanceof LogisticRegressionModel logistic) {
      boolean binary = logistic.coefficientMatrix().numRows() == 1;
      facts.put(
          "coefficients", binary ? logistic.coefficients() : rowsOf(logistic.coefficientMatrix()));
      facts.put("intercept", binary ? (Object) logistic.intercept() : logistic.interceptVector());
    } else if (model instanceof NaiveBayesModel bayes) {
      facts.put("pi", bayes.pi());
      facts.put("theta", rowsOf(bayes.theta()));
    } else if (model instanceof BisectingKMeansModel clusters) {
      facts.put("clusterCenters", List.of(clusters.clusterCenters()));
    }
  }

  private static List<Vector> rowsOf(Matrix matrix) {
    return list(matrix.rowIter().toSeq());
  }
}
