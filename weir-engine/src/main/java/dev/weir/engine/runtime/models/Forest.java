package dev.weir.engine.runtime.models;

import java.util.ArrayList;
import java.util.BitSet;
import java.io.ByteArrayOutputStream;
import java.util.Collections;
import org.apache.spark.ml.tree.DecisionTreeModel;
import java.util.HashMap;
import org.apache.spark.ml.tree.InternalNode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.apache.spark.ml.tree.Node;
import java.io.Serializable;
import java.util.Set;
import org.apache.spark.ml.tree.Split;
import java.util.stream.Stream;
import static java.util.Objects.requireNonNull;
/**
 * Trees as flat arrays. All of them descend together, a level at a time and without a branch, so
 * the processor overlaps their loads and never mispredicts.
 */
final class Forest implements Serializable {
  private final Ranks ranks;
  private final int[] roots;
  private final int depth;

  /**
   * Three numbers for each node: its slot, where its row of {@link #sides} starts, and its left
   * child, which the right one follows. A leaf leads to itself.
   */
  private final int[] nodes;

  /** For each distinct split, and each rank of its slot: 0 for left, 1 for right. */
  private final byte[] sides;

  private final int[] leafNumbers;

  /** Adds the trees' leaves to a list, in the order of the numbers that a walk gives them. */
  Forest(DecisionTreeModel[] trees, List<Node> leaves) {
    List<Node> all = new ArrayList<>();
    List<Integer> lefts = new ArrayList<>();
    roots = new int[trees.length];
    for (int tree = 0; tree < trees.length; tree++) {
      roots[tree] = all.size();
      all.add(trees[tree].rootNode());
      for (int at = roots[tree]; at < all.size(); at++) {
        lefts.add(all.get(at) instanceof InternalNode ? all.size() : at);
        if (all.get(at) instanceof InternalNode inner) {
          Collections.addAll(all, inner.leftChild(), inner.rightChild());
        }
      }
    }
    depth = Stream.of(trees).mapToInt(DecisionTreeModel::depth).max().orElse(0);
    Set<Split> splits = new LinkedHashSet<>();
    all.forEach(node -> { if (node instanceof InternalNode inner) { splits.add(inner.split()); } });
    ranks = new Ranks(splits);
    ByteArrayOutputStream table = new ByteArrayOutputStream();
    table.writeBytes(new byte[ranks.slots() == 0 ? 0 : ranks.highest(0) + 1]);
    Map<Split, Integer> starts = new HashMap<>();
    for (Split split : splits) {
      starts.put(split, table.size());
      BitSet right = ranks.rightOf(split);
      for (int rank = 0; rank <= ranks.highest(ranks.slotOf(split)); rank++) {
        table.write(right.get(rank) ? 1 : 0);
      }
    }
    sides = table.toByteArray();
    nodes = new int[3 * all.size()];
    leafNumbers = new int[all.size()];
    for (int at = 0; at < all.size(); at++) {
      nodes[3 * at + 2] = lefts.get(at);
      if (all.get(at) instanceof InternalNode inner) {
        nodes[3 * at] = ranks.slotOf(inner.split());
        nodes[3 * at + 1] = requireNonNull(starts.get(inner.split()));
      } else {
        leafNumbers[at] = leaves.size();
        leaves.add(all.get(at));
      }
    }
  }

  /** One thread's way through the trees. */
  final class Walk {
    private final int[] row = new int[ranks.slots()];
    private final int[] at = new int[roots.length];

    /** Returns the number of the leaf that the row reaches in each tree. */
    int[] leaves(Features features) {
      ranks.compute(features, row);
      System.arraycopy(roots, 0, at, 0, at.length);
      for (int level = 0; level < depth; level++) {
        for (int tree = 0; tree < at.length; tree++) {
          int node = 3 * at[tree];
          at[tree] = nodes[node + 2] + sides[nodes[node + 1] + row[nodes[node]]];
        }
      }
      for (int tree = 0; tree < at.length; tree++) {
        at[tree] = leafNumbers[at[tree]];
      }
      return at;
    }
  }
}
