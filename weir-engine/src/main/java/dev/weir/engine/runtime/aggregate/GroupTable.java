package dev.weir.engine.runtime.aggregate;

import com.google.common.base.Suppliers;
import dev.weir.engine.runtime.Rows;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** The groups of one {@link Phase} that a task holds in memory, with their live states. */
public final class GroupTable {

  private static final int MOST_BATCH_BYTES = 1 << 20;

  /** Keeps every array's length within an int. */
  private static final long MOST_BYTES = 2L << 30;

  private final Phase phase;
  private final Phase.Call[] calls;
  private final Accumulator[] accumulators;
  private final StateRow[] states;
  private final int[] storedWidths;
  private final MemoryBudget budget;
  private final Supplier<UnsafeProjection> writeStored;
  private final Supplier<UnsafeProjection> writeOutput;
  private final GroupKeys keys;
  private final int[] groups = new int[GroupKeys.BATCH_ROWS];
  private final List<InternalRow> batch = new ArrayList<>();
  private ObjectSizes objectSizes = new ObjectSizes();
  private int size;
  private int capacity;
  private int mostGroups = Integer.MAX_VALUE;
  private long rows;

  @SuppressWarnings(
      "UnusedVariable") // Storing what was read ahead keeps the JIT from dropping the reads.
  private long readAhead;

  public GroupTable(Phase phase) {
    this.phase = phase;
    this.budget = new MemoryBudget(TaskContext.get(), Math.min(MOST_BYTES, phase.mostBytes()));
    this.calls = phase.calls().toArray(Phase.Call[]::new);
    this.accumulators =
        Stream.of(calls)
            .map(call -> call.aggregation().open(call.firstArgument()))
            .toArray(Accumulator[]::new);
    this.states =
        Stream.of(calls)
            .map(call -> new StateRow(new StateRow.Layout(call.aggregation().cells())))
            .toArray(StateRow[]::new);
    this.storedWidths =
        Stream.of(calls).mapToInt(call -> call.aggregation().storedType().length()).toArray();
    this.writeStored = Suppliers.memoize(() -> Rows.projection(phase.storedTypes(), 0));
    this.writeOutput = Suppliers.memoize(() -> Rows.projection(phase.outputTypes(), 0));
    this.keys = GroupKeys.of(phase.keyTypes());
  }

  public GroupKeys keys() {
    return keys;
  }

  public Accumulator accumulator(int call) {
    return accumulators[call];
  }

  public StateRow state(int call) {
    return states[call];
  }

  public int size() {
    return size;
  }

  /** Returns the group of each staged key, and gives the new ones their first states. */
  public int[] lookUp(int count) {
    for (int group = admit(count); group < size; group++) {
      for (int call = 0; call < calls.length; call++) {
        accumulators[call].create(states[call].moveTo(group));
      }
    }
    for (StateRow state : states) {
      if (state.arrayBytes() > GroupKeys.CACHED_BYTES) {
        readAhead = state.readAhead(groups, count);
      }
    }
    return groups;
  }

  /** Makes room for the staged keys, and returns the first new group. */
  private int admit(int count) {
    int firstNew = size;
    keys.lookUp(count, groups);
    size = keys.size();
    if (size > capacity) {
      resize(Math.max(GroupKeys.BATCH_ROWS, capacity * 2));
    }
    return firstNew;
  }

  private void resize(int groupCount) {
    capacity = groupCount;
    for (StateRow state : states) {
      state.resize(groupCount);
    }
  }

  /** Adds the next batch of rows, and tells whether the table is then full. */
  boolean addBatch(Iterator<? extends InternalRow> input) {
    batch.clear();
    long bytes = 0;
    while (batch.size() < GroupKeys.BATCH_ROWS && bytes < MOST_BATCH_BYTES && input.hasNext()) {
      InternalRow row = input.next().copy();
      keys.stage(batch.size(), row);
      batch.add(row);
      bytes += row instanceof UnsafeRow packed ? packed.getSizeInBytes() : 0;
    }
    lookUp(batch.size());
    for (int call = 0; call < calls.length; call++) {
      for (int row = 0; row < batch.size(); row++) {
        add(call, states[call].moveTo(groups[row]), batch.get(row));
      }
    }
    return isFullAfter(batch.size());
  }

  private void add(int call, StateRow state, InternalRow row) {
    if (calls[call].input() == Phase.Input.STORED_STATE) {
      accumulators[call].merge(
          state, row.getStruct(calls[call].firstOrdinal(), storedWidths[call]));
    } else if (calls[call].counts(row)) {
      accumulators[call].add(state, row);
    }
  }

  /** Takes back a group that {@link #stored} gave, and that this table does not hold. */
  void restore(InternalRow stored) {
    keys.stage(0, stored);
    int group = admit(1);
    for (int call = 0; call < calls.length; call++) {
      accumulators[call].restore(
          states[call].moveTo(group),
          stored.getStruct(phase.keyTypes().size() + call, storedWidths[call]));
    }
  }

  /** Counts a batch of rows, and tells whether the table has outgrown its memory. */
  public boolean isFullAfter(int batchRows) {
    if (batchRows == 0) {
      return false;
    }
    rows += batchRows;
    long bytes = keys.bytes() + objectSizes.estimate(states, size, rows);
    for (StateRow state : states) {
      bytes += state.arrayBytes();
    }
    return size > mostGroups || !budget.allows(bytes);
  }

  /** Returns how many rows have been added since the table was last empty. */
  long rows() {
    return rows;
  }

  void limitGroups(int most) {
    mostGroups = most;
  }

  /** With no keys there is one group, even for no rows. */
  void endInput() {
    if (phase.keyTypes().isEmpty()) {
      lookUp(1);
    }
  }

  UnsafeRow stored(int group) {
    return row(group, Accumulator::store, writeStored.get());
  }

  UnsafeRow output(int group) {
    return phase.output() == Phase.Output.RESULT
        ? row(group, Accumulator::result, writeOutput.get())
        : stored(group);
  }

  private UnsafeRow row(
      int group,
      BiFunction<Accumulator, StateRow, @Nullable Object> column,
      UnsafeProjection writer) {
    @Nullable Object[] values = new Object[calls.length];
    for (int call = 0; call < calls.length; call++) {
      values[call] = column.apply(accumulators[call], states[call].moveTo(group));
    }
    return writer.apply(new JoinedRow(keys.keyOf(group), new GenericInternalRow(values)));
  }

  void clear() {
    keys.clear();
    objectSizes = new ObjectSizes();
    size = 0;
    rows = 0;
    resize(0);
    budget.release();
  }
}
