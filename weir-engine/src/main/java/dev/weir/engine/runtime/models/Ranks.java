package dev.weir.engine.runtime.models;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import org.apache.spark.ml.tree.CategoricalSplit;
import org.apache.spark.ml.tree.ContinuousSplit;
import org.apache.spark.ml.tree.Split;
import org.jspecify.annotations.Nullable;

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

  /** Each slot's thresholds; null for a category. */
  private final @Nullable Thresholds[] thresholds;

  /** How many thresholds or categories each slot has, which is its highest rank. */
  private final int[] highest;

  private final int[] ofZero;

  Ranks(Collection<Split> splits) {
    Map<Slot, List<Split>> bySlot =
        new TreeMap<>(Comparator.comparingInt(Slot::feature).thenComparing(Slot::categorical));
    splits.forEach(
        split -> bySlot.computeIfAbsent(Slot.of(split), slot -> new ArrayList<>()).add(split));
    features = bySlot.keySet().stream().mapToInt(Slot::feature).toArray();
    thresholds = new Thresholds[features.length];
    highest = new int[features.length];
    ofZero = new int[features.length];
    bySlot.forEach((slot, ofSlot) -> {
      int index = slots.size();
      slots.put(slot, index);
      if (slot.categorical()) {
        highest[index] =
            ofSlot.stream()
                .mapToInt(split -> ((CategoricalSplit) split).numCategories())
                .max()
                .orElseThrow();
      } else {
        Thresholds all = new Thresholds(ofSlot.stream().mapToDouble(Ranks::thresholdOf));
        highest[index] = all.count();
        thresholds[index] = all;
      }
      ofZero[index] = rank(index, 0);
    });
  }

  private static double thresholdOf(Split split) {
    return ((ContinuousSplit) split).threshold();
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

  /** A category is its own rank, and any other value has the rank after the last. */
  private int rank(int slot, double value) {
    Thresholds numbers = thresholds[slot];
    if (numbers != null) {
      return numbers.passedBy(value);
    }
    int category = (int) value;
    return category == value && category >= 0 ? Math.min(category, highest[slot]) : highest[slot];
  }
}
