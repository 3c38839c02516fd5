package dev.weir.engine.runtime.aggregate;

import com.google.common.base.Suppliers;
import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.rows.RowBatch;
import java.util.Iterator;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** The groups of one {@link Phase} that a task holds in memory, with their live states. */
public final class GroupTable {
  /** Keeps every array's length within an int. */
  private static final long MOST_BYTES = 2L << 30;

  private final Phase phase;
  private final Groups groups;
  private final Accumulators accumulators;
  private final MemoryBudget budget;
  private final Supplier<UnsafeProjection> writeStored;
  private final Supplier<UnsafeProjection> writeOutput;
  private final JoinedRow joined = new JoinedRow();
  private @Nullable RowBatch batch;
  private ObjectSizes objectSizes = new ObjectSizes();
  private int mostGroups = Integer.MAX_VALUE;
  private long rows;

  public GroupTable(Phase phase) {
    this.phase = phase;
    this.budget = new MemoryBudget(TaskContext.get(), Math.min(MOST_BYTES, phase.mostBytes()));
    this.groups = new Groups(phase.keyTypes(), phase.aggregations());
    this.accumulators = new Accumulators(phase, groups);
    this.writeStored = Suppliers.memoize(() -> Rows.projection(phase.storedTypes(), 0));
    this.writeOutput = Suppliers.memoize(() -> Rows.projection(phase.outputTypes(), 0));
  }

  public GroupKeys keys() {
    return groups.keys();
  }

  public Accumulators accumulators() {
    return accumulators;
  }

  public int size() {
    return groups.size();
  }

  /** Returns the group of each staged key, and gives the new ones their first states. */
  public int[] lookUp(int count) {
    return createFrom(groups.size(), groups.lookUp(count));
  }

  private int[] createFrom(int firstNew, int[] found) {
    for (int group = firstNew; group < groups.size(); group++) {
      accumulators.create(group);
    }
    return found;
  }

  /**
   * Adds the next batch of rows, of which there must be one, and tells whether the table is then
   * full.
   */
  boolean addBatch(Iterator<? extends InternalRow> input) {
    InternalRow first = input.next();
    batch = batch == null ? new RowBatch(first.numFields()) : batch;
    batch.clear();
    batch.add((UnsafeRow) first);
    while (!batch.isFull() && input.hasNext()) {
      batch.add((UnsafeRow) input.next());
    }
    return add(batch);
  }

  /** Adds these rows, and tells whether the table is then full. */
  public boolean add(RowBatch input) {
    accumulators.addAll(input, createFrom(groups.size(), groups.lookUp(input)));
    return isFullAfter(input.size());
  }

  /** Takes back a group that {@link #stored} gave, and that this table does not hold. */
  void restore(InternalRow stored) {
    groups.keys().stage(0, stored);
    accumulators.restore(groups.lookUp(1)[0], stored, phase.keyTypes().size());
  }

  /** Counts a batch of rows, and tells whether the table has outgrown its memory. */
  public boolean isFullAfter(int batchRows) {
    if (batchRows == 0) {
      return false;
    }
    rows += batchRows;
    return size() > mostGroups
        || !budget.allows(
            groups.arrayBytes() + objectSizes.estimate(groups.states(), size(), rows));
  }

  /** Returns how many rows have been added since the table was last empty. */
  public long rows() {
    return rows;
  }

  public void limitGroups(int most) {
    mostGroups = most;
  }

  /** With no keys there is one group, even for no rows. */
  void endInput() {
    if (phase.keyTypes().isEmpty()) {
      lookUp(1);
    }
  }

  /** Returns a group's keys and stored states, which hold until the next call. */
  UnsafeRow stored(int group) {
    return writeStored
        .get()
        .apply(joined.apply(keys().keyOf(group), accumulators.stored(group, false)));
  }

  /** Likewise, with null for each call whose filter has let no row in, in any group. */
  public UnsafeRow storedWhereUsed(int group) {
    return writeStored
        .get()
        .apply(joined.apply(keys().keyOf(group), accumulators.stored(group, true)));
  }

  UnsafeRow output(int group) {
    return phase.output() == Phase.Output.RESULT
        ? writeOutput.get().apply(joined.apply(keys().keyOf(group), accumulators.results(group)))
        : stored(group);
  }

  public void clear() {
    groups.clear();
    objectSizes = new ObjectSizes();
    rows = 0;
    budget.release();
  }
}
