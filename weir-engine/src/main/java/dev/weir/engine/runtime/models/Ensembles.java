package dev.weir.engine.runtime.models;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.ml.linalg.BLAS$;
import org.apache.spark.ml.tree.DecisionTreeModel;
import org.apache.spark.ml.tree.LeafNode;
import org.apache.spark.ml.tree.Node;
import org.jspecify.annotations.Nullable;

/** Combines the leaves that a row reaches in each tree. */
final class Ensembles {
  private Ensembles() {}

  /** Each tree votes with its leaf's share of each class. */
  static CompiledPredictions.Kernel voting(DecisionTreeModel[] trees, int classes) {
    List<@Nullable Node> nodes = new ArrayList<>();
    Forest forest = new Forest(trees, nodes);
    double[] shares = new double[Math.multiplyExact(nodes.size(), classes)];
    for (int at = 0; at < nodes.size(); at++) {
      double[] counts =
          nodes.get(at) instanceof LeafNode leaf ? leaf.impurityStats().stats() : new double[0];
      double total = sum(counts);
      for (int label = 0; label < classes && total != 0; label++) {
        shares[at * classes + label] = counts[label] / total;
      }
    }
    return () -> {
      Forest.Walk walk = forest.new Walk();
      double[] votes = new double[classes];
      return features -> {
        int[] reached = walk.leaves(features);
        for (int label = 0; label < votes.length; label++) {
          double total = 0;
          for (int leaf : reached) {
            total += shares[leaf * classes + label];
          }
          votes[label] = total;
        }
        return votes;
      };
    };
  }

  /** Each tree adds its leaf's value times its weight. */
  static CompiledPredictions.Kernel weighted(DecisionTreeModel[] trees, double[] weights) {
    List<@Nullable Node> nodes = new ArrayList<>();
    Forest forest = new Forest(trees, nodes);
    double[] values =
        nodes.stream().mapToDouble(node -> node == null ? 0 : node.prediction()).toArray();
    return () -> {
      Forest.Walk walk = forest.new Walk();
      dev.ludovic.netlib.blas.BLAS blas = BLAS$.MODULE$.nativeBLAS();
      double[] byTree = new double[weights.length];
      double[] raw = new double[1];
      return features -> {
        int[] reached = walk.leaves(features);
        for (int tree = 0; tree < byTree.length; tree++) {
          byTree[tree] = values[reached[tree]];
        }
        raw[0] = blas.ddot(byTree.length, byTree, 1, weights, 1);
        return raw;
      };
    };
  }

  /** Adds from left to right, which a stream's sum does not. */
  static double sum(double[] values) {
    double total = 0;
    for (double value : values) {
      total += value;
    }
    return total;
  }
}
