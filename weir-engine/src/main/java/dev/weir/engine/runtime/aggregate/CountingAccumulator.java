package dev.weir.engine.runtime.aggregate;

import com.google.common.base.Suppliers;
import dev.weir.engine.runtime.Rows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a group's distinct inputs, each with how often it has come, and stores only what changes
 * among them.
 */
abstract class CountingAccumulator implements Accumulator {
  /** One group's inputs. */
  static final class Counts {
    final Map<UnsafeRow, long[]> byInput;

    /** What a subclass has computed from the inputs so far. */
    @Nullable StateRow computed;

    /** Every change in turn, since the order of the inputs can decide a result. */
    private @Nullable List<Map.Entry<UnsafeRow, long[]>> changes;

    private Counts(Map<UnsafeRow, long[]> byInput) {
      this.byInput = byInput;
    }
  }

  private final int width;
  private final boolean countsRepeats;
  private final Supplier<UnsafeProjection> arguments;
  private final Supplier<UnsafeProjection> storedArguments;

  CountingAccumulator(List<DataType> argumentTypes, int firstArgument, boolean countsRepeats) {
    this.width = argumentTypes.size();
    this.countsRepeats = countsRepeats;
    this.arguments = Suppliers.memoize(() -> Rows.projection(argumentTypes, firstArgument));
    this.storedArguments = Suppliers.memoize(() -> Rows.projection(argumentTypes, 0));
  }

  static StructType storedType(List<DataType> argumentTypes) {
    return new StructType()
        .add("inputs", DataTypes.createArrayType(Rows.structOf(argumentTypes)))
        .add("counts", DataTypes.createArrayType(DataTypes.LongType));
  }

  abstract Map<UnsafeRow, long[]> newMap();

  /** Tells whether an input is worth keeping. */
  abstract boolean matters(UnsafeRow input);

  /** Hears that an input's count has changed. */
  void changed(Counts counts, UnsafeRow input, long before, long after) {}

  /** Returns null while a group has had no input, which costs no memory. */
  static @Nullable Counts countsOf(StateRow state) {
    return (Counts) state.object(0);
  }

  @Override
  public final void create(StateRow state) {
    state.setObject(0, null);
  }

  @Override
  public final void add(StateRow state, InternalRow input) {
    count(state, arguments.get().apply(input), 1);
  }

  @Override
  public final void retract(StateRow state, InternalRow input) {
    count(state, arguments.get().apply(input), -1);
  }

  private void count(StateRow state, UnsafeRow input, long change) {
    if (!matters(input)) {
      return;
    }
    Counts counts = countsOf(state);
    if (counts == null) {
      counts = new Counts(newMap());
      state.setObject(0, counts);
    }
    long[] count = counts.byInput.get(input);
    // After a state has expired, a retraction may find nothing to take back.
    if (count == null ? change < 0 : !countsRepeats) {
      return;
    }
    UnsafeRow kept = count == null || counts.changes != null ? input.copy() : input;
    if (count == null) {
      count = new long[1];
      counts.byInput.put(kept, count);
    }
    count[0] += change;
    if (count[0] == 0) {
      counts.byInput.remove(input);
    }
    if (counts.changes != null) {
      counts.changes.add(Map.entry(kept, new long[] {change}));
    }
    changed(counts, input, count[0] - change, count[0]);
  }

  @Override
  public final void merge(StateRow state, InternalRow stored) {
    ArrayData inputs = stored.getArray(0);
    ArrayData counts = stored.getArray(1);
    for (int index = 0; index < inputs.numElements(); index++) {
      count(
          state,
          storedArguments.get().apply(inputs.getStruct(index, width)),
          counts.getLong(index));
    }
  }

  @Override
  public final InternalRow store(StateRow state) {
    Counts counts = countsOf(state);
    if (counts == null) {
      return store(List.of());
    }
    return store(counts.byInput.entrySet());
  }

  private static InternalRow store(Collection<Map.Entry<UnsafeRow, long[]>> entries) {
    Object[] inputs = new Object[entries.size()];
    Object[] counts = new Object[entries.size()];
    int index = 0;
    for (Map.Entry<UnsafeRow, long[]> entry : entries) {
      inputs[index] = entry.getKey();
      counts[index++] = entry.getValue()[0];
    }
    return new GenericInternalRow(
        new Object[] {new GenericArrayData(inputs), new GenericArrayData(counts)});
  }

  @Override
  public final void restore(StateRow state, InternalRow stored) {
    create(state);
    merge(state, stored);
  }

  @Override
  public final void watch(StateRow state) {
    Counts counts = countsOf(state);
    if (counts != null) {
      counts.changes = new ArrayList<>();
    }
  }

  @Override
  public final @Nullable InternalRow storeChanges(StateRow state) {
    Counts counts = countsOf(state);
    if (counts == null || counts.changes == null) {
      return null;
    }
    InternalRow changes = store(counts.changes);
    counts.changes = null;
    return changes;
  }

  @Override
  public final void restoreChanges(StateRow state, InternalRow changes) {
    merge(state, changes);
  }
}
