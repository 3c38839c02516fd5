package dev.weir.engine.runtime.transforms;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.jspecify.annotations.Nullable;

/** Turns a map into a sparse vector, with a slot for each key that training met. */
public record KeySlots(List<String> columns, Map<String, Integer> slots) implements Learned {
  /** Other keys and null values are left out. */
  public Vector apply(Map<String, @Nullable Double> map) {
    SortedMap<Integer, Double> entries = new TreeMap<>();
    map.forEach((key, value) -> {
      Integer slot = slots.get(key);
      if (slot != null && value != null) {
        entries.put(slot, value);
      }
    });
    return new SparseVector(
        slots.size(), Ints.toArray(entries.keySet()), Doubles.toArray(entries.values()));
  }
}
