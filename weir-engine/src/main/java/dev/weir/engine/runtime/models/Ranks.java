package dev.weir.engine.runtime.models;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.spark.ml.tree.CategoricalSplit;
import java.util.Collection;
import java.util.Comparator;
import org.apache.spark.ml.tree.ContinuousSplit;
import java.util.stream.DoubleStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import java.io.Serializable;
import org.apache.spark.ml.tree.Split;
import java.util.TreeMap;
import static java.util.Objects.requireNonNull;
/**
 * Reduces each feature that some tree splits on to a small number, its rank: values of one rank go
 * the same way at every split. A feature that is split both as a number and as a category has a
 * slot for each.
 */
final class Ranks implements Serializable {
  /** What a slot ranks. */
  record Slot(int feature, boolean categorical) implements Serializable {
    static Slot of(Split split) {
      return new Slot(split.featureIndex(), split instanceof CategoricalSplit);
    }
  }

  private final Map<Slot, Integer> slots = new HashMap<>();
  private final int[] features;

  /** Each slot's thresholds in order, padded to a power of two less one; null for a category. */
  private final double[] @Nullable [] thresholds;

  /** How many thresholds or categories each slot has, which is its highest rank. */
  private final int[] highest;

  private final int[] ofZero;

  Ranks(Collection<Split> splits) {
    Map<Slot, List<Split>> bySlot =
        new TreeMap<>(Comparator.comparingInt(Slot::feature).thenComparing(Slot::categorical));
    splits.forEach(
        split -> bySlot.computeIfAbsent(Slot.of(split), slot -> new ArrayList<>()).add(split));
    features = bySlot.keySet().stream().mapToInt(Slot::feature).toArray();
    thresholds = new double[features.length][];
    highest = new int[features.length];
    ofZero = new int[features.length];
    bySlot.forEach(
        (slot, ofSlot) -> {
          int index = slots.size();
          slots.put(slot, index);
          if (slot.categorical()) {
            highest[index] =
                ofSlot.stream()
                    .mapToInt(split -> ((CategoricalSplit) split).numCategories())
                    .max()
                    .orElseThrow();
          } else {
            double[] sorted =
                ofSlot.stream().mapToDouble(Ranks::thresholdOf).distinct().sorted().toArray();
            double[] padded = Arrays.copyOf(sorted, 2 * Integer.highestOneBit(sorted.length) - 1);
            Arrays.fill(padded, sorted.length, padded.length, Double.POSITIVE_INFINITY);
            highest[index] = sorted.length;
            thresholds[index] = padded;
          }
          ofZero[index] = rank(index, 0);
        });
  }

  /** Adding zero turns a negative zero into the zero that it compares equal to. */
  private static double thresholdOf(Split split) {
    return ((ContinuousSplit) split).threshold() + 0.0;
  }

  int slots() {
    return features.length;
  }

  int slotOf(Split split) {
    return requireNonNull(slots.get(Slot.of(split)));
  }

  int highest(int slot) {
    return highest[slot];
  }

  /** Returns the ranks of a split's slot that go to its right. */
  BitSet rightOf(Split split) {
    int slot = slotOf(split);
    BitSet right = new BitSet();
    if (split instanceof CategoricalSplit categorical) {
      right.set(0, categorical.numCategories());
      DoubleStream.of(categorical.leftCategories()).forEach(left -> right.clear((int) left));
      // MLlib lists the smaller side, the left if they are equal, and sends all else the other way.
      boolean listsLeft = categorical.leftCategories().length <= categorical.numCategories() / 2;
      right.set(categorical.numCategories(), highest[slot] + 1, listsLeft);
    } else {
      right.set(rank(slot, thresholdOf(split)) + 1, highest[slot] + 1);
    }
    return right;
  }

  void compute(Features row, int[] ranks) {
    if (!row.isSparse()) {
      for (int slot = 0; slot < features.length; slot++) {
        ranks[slot] = rank(slot, row.value(features[slot]));
      }
      return;
    }
    System.arraycopy(ofZero, 0, ranks, 0, ofZero.length);
    for (int entry = 0, slot = 0; entry < row.entries(); entry++) {
      int feature = row.index(entry);
      for (; slot < features.length && features[slot] <= feature; slot++) {
        if (features[slot] == feature) {
          ranks[slot] = rank(slot, row.value(entry));
        }
      }
    }
  }

  /** A number's rank is how many thresholds it passes. NaN passes all, and is of no category. */
  private int rank(int slot, double value) {
    double[] sorted = thresholds[slot];
    if (sorted == null) {
      int category = (int) value;
      return category == value && category >= 0 ? Math.min(category, highest[slot]) : highest[slot];
    }
    if (Double.isNaN(value)) {
      return highest[slot];
    }
    int passed = 0;
    for (int step = (sorted.length + 1) >> 1; step > 0; step >>= 1) {
      passed += value > sorted[passed + step - 1] ? step : 0;
    }
    return passed;
  }
}
