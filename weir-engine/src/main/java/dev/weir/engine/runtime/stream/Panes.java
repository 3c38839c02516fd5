package dev.weir.engine.runtime.stream;

import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.aggregate.Accumulator;
import dev.weir.engine.runtime.aggregate.Phase;
import dev.weir.engine.runtime.aggregate.StateRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.jspecify.annotations.Nullable;

/** Works on the live state of one key in one window. */
final class Panes {
  private static final int FIRST_STATE = 3;

  /** One key's state in one window. */
  static final class Pane {
    long start;
    long end;
    long rows;
    final StateRow[] states;

    /** Whether this batch has reached it, and if so what its result was before. */
    boolean touched;

    @Nullable InternalRow before;

    private Pane(long start, long end, StateRow[] states) {
      this.start = start;
      this.end = end;
      this.states = states;
    }
  }

  private final List<Phase.Call> calls;
  private final Accumulator[] accumulators;
  private final List<StateRow.Layout> layouts;
  private final int[] storedWidths;
  private final UnsafeProjection results;

  Panes(StreamPhase phase) {
    calls = phase.calls();
    accumulators =
        calls.stream()
            .map(call -> call.aggregation().open(call.firstArgument()))
            .toArray(Accumulator[]::new);
    layouts = calls.stream().map(call -> new StateRow.Layout(call.aggregation().cells())).toList();
    storedWidths =
        calls.stream().mapToInt(call -> call.aggregation().storedType().length()).toArray();
    results =
        Rows.projection(calls.stream().map(call -> call.aggregation().resultType()).toList(), 0);
  }

  private Pane blank(long start, long end) {
    return new Pane(start, end, layouts.stream().map(StateRow::new).toArray(StateRow[]::new));
  }

  Pane create(long start, long end) {
    Pane pane = blank(start, end);
    for (int call = 0; call < accumulators.length; call++) {
      accumulators[call].create(pane.states[call]);
    }
    return pane;
  }

  void apply(Pane pane, InternalRow row, boolean retracts) {
    pane.rows += retracts ? -1 : 1;
    for (int call = 0; call < accumulators.length; call++) {
      if (!calls.get(call).counts(row)) {
        continue;
      }
      if (retracts) {
        accumulators[call].retract(pane.states[call], row);
      } else {
        accumulators[call].add(pane.states[call], row);
      }
    }
  }

  void merge(Pane into, Pane other) {
    into.start = Math.min(into.start, other.start);
    into.end = Math.max(into.end, other.end);
    into.rows += other.rows;
    for (int call = 0; call < accumulators.length; call++) {
      accumulators[call].merge(
          into.states[call], accumulators[call].store(other.states[call]).copy());
    }
  }

  /** Returns null for a pane without rows, whose function is not asked. */
  @Nullable InternalRow result(Pane pane) {
    if (pane.rows == 0) {
      return null;
    }
    @Nullable Object[] values = new Object[accumulators.length];
    Arrays.setAll(values, call -> accumulators[call].result(pane.states[call]));
    return results.apply(new GenericInternalRow(values)).copy();
  }

  InternalRow store(List<Pane> panes) {
    return new GenericInternalRow(
        new Object[] {new GenericArrayData(panes.stream().map(this::store).toArray())});
  }

  private InternalRow store(Pane pane) {
    Stream<Object> states =
        IntStream.range(0, accumulators.length)
            .mapToObj(call -> accumulators[call].store(pane.states[call]).copy());
    return new GenericInternalRow(
        Stream.concat(Stream.of(pane.start, pane.end, pane.rows), states).toArray());
  }

  List<Pane> restore(@Nullable InternalRow stored) {
    List<Pane> panes = new ArrayList<>();
    for (InternalRow saved : each(stored)) {
      Pane pane = blank(saved.getLong(0), saved.getLong(1));
      pane.rows = saved.getLong(2);
      for (int call = 0; call < accumulators.length; call++) {
        accumulators[call].restore(
            pane.states[call], saved.getStruct(FIRST_STATE + call, storedWidths[call]));
      }
      panes.add(pane);
    }
    return panes;
  }

  boolean anyEndsBy(InternalRow stored, long watermark) {
    return each(stored).stream().anyMatch(pane -> pane.getLong(1) <= watermark);
  }

  private List<InternalRow> each(@Nullable InternalRow stored) {
    ArrayData panes = stored == null ? null : stored.getArray(0);
    return panes == null
        ? List.of()
        : IntStream.range(0, panes.numElements())
            .mapToObj(index -> panes.getStruct(index, FIRST_STATE + accumulators.length))
            .toList();
  }
}
