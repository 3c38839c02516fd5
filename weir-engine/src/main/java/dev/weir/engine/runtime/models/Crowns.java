package dev.weir.engine.runtime.models;

import com.google.common.collect.Range;
import com.google.common.math.IntMath;
import java.io.Serializable;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.tree.InternalNode;
import org.apache.spark.ml.tree.Node;
import org.apache.spark.ml.tree.Split;
import org.jspecify.annotations.Nullable;

/**
 * Takes a row through the top levels of all trees at once, without visiting a node.
 *
 * <p>The nodes at which a row can leave a tree's top are its exits, one bit each, from left to
 * right. A split that sends the row right rules out the exits to its left. For each rank of each
 * feature, those bits are worked out ahead, so a row costs one AND over a few words for each
 * feature, and a tree's exit is its first bit that is left. This is QuickScorer (Lucchese et al.,
 * 2015), with tables in place of its scan over thresholds.
 */
final class Crowns implements Serializable {
  /** So that a tree's exits fit one word. */
  private static final int MOST_LEVELS = 6;

  private static final long MOST_WORDS = 1 << 20;
  private static final int SLOTS_AT_ONCE = 4;

  /** Roughly what the alternatives cost, in units of one word's AND. */
  private static final int COST_OF_A_SLOT = 12;

  private static final int COST_OF_A_STEP = 8;

  private final int levels;

  /** The bit of each tree's first exit. */
  private final int[] starts;

  private final int words;
  private final int[] slots;

  /** For each of those slots and each of its ranks, the exits that stay open. */
  private final long[][][] open;

  /** The top levels of some trees, laid out as bits. */
  private static final class Layout {
    final int levels;
    final int[] starts;
    final List<@Nullable Node> exits = new ArrayList<>();

    /** Each split, with the exits to its left. */
    final List<Map.Entry<Split, Range<Integer>>> splits = new ArrayList<>();

    final int[] slots;

    Layout(List<Node> roots, int levels, Ranks ranks) {
      this.levels = levels;
      this.starts = new int[roots.size()];
      for (int tree = 0; tree < starts.length; tree++) {
        int width = width(roots.get(tree), levels);
        while (exits.size() % Long.SIZE + width > Long.SIZE) {
          exits.add(null);
        }
        starts[tree] = exits.size();
        add(roots.get(tree), levels);
      }
      this.slots =
          splits.stream()
              .mapToInt(split -> ranks.slotOf(split.getKey()))
              .distinct()
              .sorted()
              .toArray();
    }

    private static int width(Node node, int below) {
      return below > 0 && node instanceof InternalNode inner
          ? width(inner.leftChild(), below - 1) + width(inner.rightChild(), below - 1)
          : 1;
    }

    private void add(Node node, int below) {
      if (below > 0 && node instanceof InternalNode inner) {
        int first = exits.size();
        add(inner.leftChild(), below - 1);
        splits.add(Map.entry(inner.split(), Range.closedOpen(first, exits.size())));
        add(inner.rightChild(), below - 1);
      } else {
        exits.add(node);
      }
    }

    int words() {
      return IntMath.divide(exits.size(), Long.SIZE, RoundingMode.UP);
    }

    long tableWords(Ranks ranks) {
      return (long) words() * IntStream.of(slots).map(slot -> ranks.highest(slot) + 1).sum();
    }

    long cost(int depth) {
      return (long) slots.length * (COST_OF_A_SLOT + words())
          + (long) COST_OF_A_STEP * starts.length * (depth - levels);
    }
  }

  /**
   * Takes as many levels as pay; with very many features, that is none. Adds each bit's exit to a
   * list, or null if the bit is padding.
   */
  Crowns(List<Node> roots, int depth, Ranks ranks, List<@Nullable Node> exits) {
    Layout layout =
        IntStream.rangeClosed(0, Math.min(depth, MOST_LEVELS))
            .mapToObj(count -> new Layout(roots, count, ranks))
            .filter(each -> each.tableWords(ranks) <= MOST_WORDS)
            .min(Comparator.comparingLong(each -> each.cost(depth)))
            .orElseThrow();
    exits.addAll(layout.exits);
    levels = layout.levels;
    starts = layout.starts;
    words = layout.words();
    long[][][] tables = new long[layout.slots.length][][];
    Arrays.setAll(tables, index -> new long[ranks.highest(layout.slots[index]) + 1][words]);
    Stream.of(tables).flatMap(Stream::of).forEach(bits -> Arrays.fill(bits, -1));
    for (Map.Entry<Split, Range<Integer>> split : layout.splits) {
      long[][] table = tables[Arrays.binarySearch(layout.slots, ranks.slotOf(split.getKey()))];
      int first = split.getValue().lowerEndpoint();
      long left = ((1L << (split.getValue().upperEndpoint() - first)) - 1) << first;
      ranks.rightOf(split.getKey()).stream()
          .forEach(rank -> table[rank][first / Long.SIZE] &= ~left);
    }
    // The last group of slots is filled up with repeats, which change nothing.
    int padded = SLOTS_AT_ONCE * IntMath.divide(tables.length, SLOTS_AT_ONCE, RoundingMode.UP);
    slots = IntStream.range(0, padded).map(index -> layout.slots[index % tables.length]).toArray();
    open = new long[padded][][];
    Arrays.setAll(open, index -> tables[index % tables.length]);
  }

  int levels() {
    return levels;
  }

  long[] newBits() {
    return new long[words];
  }

  /** Finds the bit of the exit that a row takes from each tree. */
  void descend(int[] ranks, long[] bits, int[] exits) {
    Arrays.fill(bits, -1);
    for (int at = 0; at < slots.length; at += SLOTS_AT_ONCE) {
      long[] first = open[at][ranks[slots[at]]];
      long[] second = open[at + 1][ranks[slots[at + 1]]];
      long[] third = open[at + 2][ranks[slots[at + 2]]];
      long[] fourth = open[at + 3][ranks[slots[at + 3]]];
      for (int word = 0; word < bits.length; word++) {
        bits[word] &= first[word] & second[word] & third[word] & fourth[word];
      }
    }
    for (int tree = 0; tree < exits.length; tree++) {
      int start = starts[tree];
      exits[tree] = start + Long.numberOfTrailingZeros(bits[start >>> 6] >>> start);
    }
  }
}
