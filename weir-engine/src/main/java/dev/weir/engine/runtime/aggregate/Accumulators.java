package dev.weir.engine.runtime.aggregate;

import com.google.common.primitives.Booleans;
import dev.weir.engine.runtime.rows.RowBatch;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;

/** One task's accumulators for a list of calls, at work on some {@link Groups}. */
public final class Accumulators {
  /** Opening generated code takes longer than adding a few rows without it. */
  private static final int ROWS_BEFORE_GENERATED_CODE = 32;

  private final Phase.Call[] calls;
  private final Accumulator[] accumulators;
  private final StateRow[] states;
  private final int[] storedWidths;
  private final boolean[] used;
  private final Optional<RowAdder.Generated> generated;
  private final @Nullable Object[] values;
  private final InternalRow valueRow;
  private @Nullable RowAdder adder;
  private int plainRows;

  public Accumulators(Phase phase, Groups groups) {
    this.calls = phase.calls().toArray(Phase.Call[]::new);
    this.accumulators =
        Stream.of(calls)
            .map(call -> call.aggregation().open(call.firstArgument()))
            .toArray(Accumulator[]::new);
    this.states = groups.states();
    this.storedWidths =
        Stream.of(calls).mapToInt(call -> call.aggregation().storedType().length()).toArray();
    this.generated = Optional.ofNullable(phase.adder());
    this.used = new boolean[calls.length];
    this.values = new Object[calls.length];
    this.valueRow = new GenericInternalRow(values);
  }

  public Accumulator accumulator(int call) {
    return accumulators[call];
  }

  public List<Accumulator> all() {
    return List.of(accumulators);
  }

  public StateRow state(int call) {
    return states[call];
  }

  /** Notes that a call has had input. */
  public void use(int call) {
    used[call] = true;
  }

  public int callsUsed() {
    return Booleans.countTrue(used);
  }

  void create(int group) {
    for (int call = 0; call < calls.length; call++) {
      accumulators[call].create(states[call].moveTo(group));
    }
  }

  public void addAll(RowBatch batch, int[] groups) {
    if (adder == null && generated.isPresent()) {
      plainRows += batch.size();
      adder = plainRows > ROWS_BEFORE_GENERATED_CODE ? generated.get().open(this) : null;
    }
    if (adder != null) {
      adder.addAll(batch.rows(), groups, batch.size());
      return;
    }
    for (int place = 0; place < batch.size(); place++) {
      add(groups[place], batch.rows()[place]);
    }
  }

  public void add(int group, InternalRow row) {
    for (int call = 0; call < calls.length; call++) {
      if (calls[call].input() == Phase.Input.STORED_STATE) {
        merge(call, group, row, calls[call].firstOrdinal());
      } else if (calls[call].counts(row)) {
        use(call);
        accumulators[call].add(states[call].moveTo(group), row);
      }
    }
  }

  public void retract(int group, InternalRow row) {
    for (int call = 0; call < calls.length; call++) {
      if (calls[call].counts(row)) {
        accumulators[call].retract(states[call].moveTo(group), row);
      }
    }
  }

  /**
   * Merges the stored states that a row holds from this ordinal on. One that is null has had no
   * input.
   */
  public void merge(int group, InternalRow row, int firstState) {
    for (int call = 0; call < calls.length; call++) {
      if (!row.isNullAt(firstState + call)) {
        merge(call, group, row, firstState + call);
      }
    }
  }

  private void merge(int call, int group, InternalRow row, int ordinal) {
    accumulators[call].merge(
        states[call].moveTo(group), row.getStruct(ordinal, storedWidths[call]));
  }

  void restore(int group, InternalRow row, int firstState) {
    for (int call = 0; call < calls.length; call++) {
      accumulators[call].restore(
          states[call].moveTo(group), row.getStruct(firstState + call, storedWidths[call]));
    }
  }

  /** Returns each call's stored state, in a row that holds until the next is asked for. */
  InternalRow stored(int group, boolean onlyUsed) {
    for (int call = 0; call < calls.length; call++) {
      values[call] =
          onlyUsed && !used[call] ? null : accumulators[call].store(states[call].moveTo(group));
    }
    return valueRow;
  }

  /** Likewise for each call's result. */
  public InternalRow results(int group) {
    for (int call = 0; call < calls.length; call++) {
      values[call] = accumulators[call].result(states[call].moveTo(group));
    }
    return valueRow;
  }
}
