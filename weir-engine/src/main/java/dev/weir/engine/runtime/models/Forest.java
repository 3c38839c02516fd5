package dev.weir.engine.runtime.models;

import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.tree.ContinuousSplit;
import org.apache.spark.ml.tree.DecisionTreeModel;
import org.apache.spark.ml.tree.InternalNode;
import org.apache.spark.ml.tree.Node;
import org.apache.spark.ml.tree.Split;
import org.jspecify.annotations.Nullable;

/**
 * Trees as flat arrays. Below their {@link Crowns} all of them descend together, a level at a time
 * and without a branch, so the processor overlaps their loads and never mispredicts.
 */
final class Forest implements Serializable {
  private final Ranks ranks;
  private final Crowns crowns;
  private final int trees;
  private final int levelsBelow;

  /**
   * Three numbers for each node: its slot, where its row of {@link #sides} starts, and its left
   * child, which the right one follows. A leaf leads to itself.
   */
  private final int[] nodes;

  /** For a split, and each rank of its slot: 0 for left, 1 for right. */
  private final byte[] sides;

  /** Adds the nodes to a list, at the numbers that a walk gives them. Unused numbers get null. */
  Forest(DecisionTreeModel[] models, List<@Nullable Node> numbered) {
    List<Node> roots = Stream.of(models).map(DecisionTreeModel::rootNode).toList();
    int depth = Stream.of(models).mapToInt(DecisionTreeModel::depth).max().orElse(0);
    Set<Split> splits = new HashSet<>();
    roots.forEach(root -> collect(root, splits));
    trees = models.length;
    ranks = new Ranks(splits);
    crowns = new Crowns(roots, depth, ranks, numbered);
    levelsBelow = depth - crowns.levels();
    Sides table = new Sides(ranks);
    IntStream.Builder flat = IntStream.builder();
    for (int at = 0; at < numbered.size(); at++) {
      if (numbered.get(at) instanceof InternalNode inner) {
        flat.add(ranks.slotOf(inner.split()))
            .add(table.startOf(inner.split()))
            .add(numbered.size());
        Collections.addAll(numbered, inner.leftChild(), inner.rightChild());
      } else {
        flat.add(0).add(0).add(at);
      }
    }
    nodes = flat.build().toArray();
    sides = table.bytes.toByteArray();
  }

  private static void collect(Node node, Set<Split> splits) {
    if (node instanceof InternalNode inner) {
      splits.add(inner.split());
      collect(inner.leftChild(), splits);
      collect(inner.rightChild(), splits);
    }
  }

  /** Starts with a run of zeros and a run of ones, which serve every leaf and every threshold. */
  private static final class Sides {
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    final Map<Split, Integer> ofCategories = new HashMap<>();
    final Ranks ranks;
    final int run;

    Sides(Ranks ranks) {
      this.ranks = ranks;
      this.run = IntStream.range(0, ranks.slots()).map(ranks::highest).max().orElse(0) + 1;
      IntStream.range(0, 2 * run).forEach(at -> bytes.write(at / run));
    }

    int startOf(Split split) {
      if (split instanceof ContinuousSplit) {
        return run - ranks.rightOf(split).nextSetBit(0);
      }
      return ofCategories.computeIfAbsent(
          split,
          first -> {
            int start = bytes.size();
            BitSet right = ranks.rightOf(split);
            IntStream.rangeClosed(0, ranks.highest(ranks.slotOf(split)))
                .forEach(rank -> bytes.write(right.get(rank) ? 1 : 0));
            return start;
          });
    }
  }

  /** One thread's way through the trees. */
  final class Walk {
    private final int[] row = new int[ranks.slots()];
    private final long[] bits = crowns.newBits();
    private final int[] at = new int[trees];

    /** Returns the number of the leaf that the row reaches in each tree. */
    int[] leaves(Features features) {
      ranks.compute(features, row);
      crowns.descend(row, bits, at);
      for (int level = 0; level < levelsBelow; level++) {
        for (int tree = 0; tree < at.length; tree++) {
          int node = 3 * at[tree];
          at[tree] = nodes[node + 2] + sides[nodes[node + 1] + row[nodes[node]]];
        }
      }
      return at;
    }
  }
}
