package dev.weir.engine.runtime.aggregate;

import com.google.common.base.Suppliers;
import dev.weir.engine.runtime.Rows;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.util.SizeEstimator;
import org.jspecify.annotations.Nullable;

/** The groups of one {@link Phase} that a task holds in memory, with their live states. */
public final class GroupTable {
  private static final int INITIAL_GROUPS = 64;
  private static final int ROWS_BETWEEN_CHECKS = 1024;

  /** Keeps every array's length within an int. */
  private static final long MOST_BYTES = 2L << 30;

  private final Phase phase;
  private final Phase.Call[] calls;
  private final Accumulator[] accumulators;
  private final StateRow[] states;
  private final int[] storedWidths;
  private final MemoryBudget budget = new MemoryBudget(TaskContext.get());
  private final Supplier<UnsafeProjection> writeStored;
  private final Supplier<UnsafeProjection> writeOutput;
  private GroupKeys keys;
  private ObjectSizes objectSizes = new ObjectSizes();
  private int size;
  private int capacity;
  private int mostGroups = Integer.MAX_VALUE;
  private long checkedRows;
  private int rowsUntilCheck = ROWS_BETWEEN_CHECKS;

  public GroupTable(Phase phase) {
    this.phase = phase;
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

  /** Gives a group its first states, if its key is new. */
  public void ensureCreated(int group) {
    if (group == size) {
      create(group);
    }
  }

  private void create(int group) {
    grow();
    for (int call = 0; call < calls.length; call++) {
      accumulators[call].create(states[call].moveTo(group));
    }
  }

  private void grow() {
    if (size++ == capacity) {
      resize(Math.max(INITIAL_GROUPS, capacity * 2));
    }
  }

  private void resize(int groups) {
    capacity = groups;
    for (StateRow state : states) {
      state.resize(groups);
    }
  }

  void add(InternalRow row) {
    int group = keys.groupOf(row);
    ensureCreated(group);
    for (int index = 0; index < calls.length; index++) {
      Phase.Input input = calls[index].input();
      int ordinal = calls[index].firstOrdinal();
      if (input == Phase.Input.STORED_STATE) {
        accumulators[index].merge(
            states[index].moveTo(group), row.getStruct(ordinal, storedWidths[index]));
      } else if (input == Phase.Input.ARGUMENTS
          || (!row.isNullAt(ordinal) && row.getBoolean(ordinal))) {
        accumulators[index].add(states[index].moveTo(group), row);
      }
    }
  }

  /** Takes back a group that {@link #stored} gave, and that this table does not hold. */
  void restore(InternalRow stored) {
    int group = keys.groupOf(stored);
    grow();
    for (int call = 0; call < calls.length; call++) {
      accumulators[call].restore(
          states[call].moveTo(group),
          stored.getStruct(phase.keyTypes().size() + call, storedWidths[call]));
    }
  }

  /** Counts a row, and now and then checks whether the table has outgrown its memory. */
  public boolean isFullAfterRow() {
    return --rowsUntilCheck == 0 && isFull();
  }

  private boolean isFull() {
    rowsUntilCheck = ROWS_BETWEEN_CHECKS;
    checkedRows += ROWS_BETWEEN_CHECKS;
    long bytes = keys.bytes() + objectSizes.estimate(checkedRows, this::measureObjects);
    for (StateRow state : states) {
      bytes += state.arrayBytes();
    }
    return size > mostGroups || bytes > MOST_BYTES || !budget.allows(bytes);
  }

  private long measureObjects() {
    return Stream.of(states)
        .map(state -> state.objects(size))
        .filter(live -> live.length > 0)
        .mapToLong(SizeEstimator::estimate)
        .sum();
  }

  /** Returns about how many rows have been added since the table was last empty. */
  long rows() {
    return checkedRows;
  }

  void limitGroups(int most) {
    mostGroups = most;
  }

  /** With no keys there is one group, even for no rows. */
  void endInput() {
    if (phase.keyTypes().isEmpty()) {
      ensureCreated(keys.groupOf(InternalRow.empty()));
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
    keys = GroupKeys.of(phase.keyTypes());
    objectSizes = new ObjectSizes();
    size = 0;
    checkedRows = 0;
    resize(0);
    budget.release();
  }
}
