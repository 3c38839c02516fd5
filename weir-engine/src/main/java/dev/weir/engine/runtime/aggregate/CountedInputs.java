package dev.weir.engine.runtime.aggregate;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Gives any aggregate a merge, a retraction and {@code distinct}: the state counts its inputs, and
 * the result is computed from them all.
 */
public record CountedInputs(
    Aggregation inner, List<DataType> argumentTypes, boolean distinct, boolean canRetract)
    implements Aggregation {
  /** Returns the aggregation itself if it can merge. */
  public static Aggregation ableToMerge(Aggregation aggregation, List<DataType> argumentTypes) {
    return aggregation.canMerge()
        ? aggregation
        : new CountedInputs(aggregation, argumentTypes, false, false);
  }

  @Override
  public String name() {
    return inner.name();
  }

  @Override
  public List<DataType> cells() {
    return List.of(LIVE_OBJECT);
  }

  @Override
  public StructType storedType() {
    return CountingAccumulator.storedType(argumentTypes);
  }

  @Override
  public DataType resultType() {
    return inner.resultType();
  }

  @Override
  public Accumulator open(int firstArgument) {
    boolean onlyCounts =
        distinct
            && inner instanceof BuiltInAggregation builtIn
            && builtIn.function() instanceof Count count
            && count.children().size() == argumentTypes.size();
    return onlyCounts ? new DistinctCount(this, firstArgument) : new Replay(this, firstArgument);
  }

  private static final class DistinctCount extends CountingAccumulator {
    DistinctCount(CountedInputs call, int firstArgument) {
      super(call.argumentTypes, firstArgument, call.canRetract);
    }

    @Override
    Map<UnsafeRow, long[]> newMap() {
      return new HashMap<>(4);
    }

    @Override
    boolean matters(UnsafeRow input) {
      return !input.anyNull();
    }

    @Override
    public Object result(StateRow state) {
      Counts counts = countsOf(state);
      return counts == null ? 0L : (long) counts.byInput.size();
    }
  }

  private static final class Replay extends CountingAccumulator {
    private final boolean distinct;
    private final Accumulator inner;
    private final StateRow.Layout layout;

    Replay(CountedInputs call, int firstArgument) {
      super(call.argumentTypes, firstArgument, call.canRetract || !call.distinct);
      this.distinct = call.distinct;
      this.inner = call.inner.open(0);
      this.layout = new StateRow.Layout(call.inner.cells());
    }

    @Override
    Map<UnsafeRow, long[]> newMap() {
      return new LinkedHashMap<>();
    }

    @Override
    boolean matters(UnsafeRow input) {
      return true;
    }

    /** A new input comes last in a replay too, so adding it gives the very same state. */
    @Override
    void changed(Counts counts, UnsafeRow input, long before, long after) {
      if (counts.computed != null && before == 0) {
        add(counts.computed, input, after);
      } else if (after == 0 || !distinct) {
        counts.computed = null;
      }
    }

    private void add(StateRow computed, UnsafeRow input, long count) {
      for (long again = distinct ? 1 : count; again > 0; again--) {
        inner.add(computed, input);
      }
    }

    @Override
    public @Nullable Object result(StateRow state) {
      Counts counts = countsOf(state);
      if (counts != null && counts.computed != null) {
        return inner.result(counts.computed);
      }
      StateRow computed = new StateRow(layout);
      inner.create(computed);
      if (counts != null) {
        counts.byInput.forEach((input, count) -> add(computed, input, count[0]));
        counts.computed = computed;
      }
      return inner.result(computed);
    }
  }
}
