package dev.weir.engine.runtime.aggregate;

import dev.weir.engine.runtime.rows.RowBatch;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;

/** Numbered keys, and the live states of each. It holds only data, so it can outlast a task. */
public final class Groups {
  /** Beyond this many groups the arrays grow by a quarter, since doubling would waste gigabytes. */
  private static final int DOUBLED_UP_TO = 1 << 21;

  private final List<DataType> keyTypes;
  private final StateRow[] states;
  private final int[] found = new int[GroupKeys.BATCH_ROWS];
  private GroupKeys keys;
  private int capacity;

  @SuppressWarnings(
      "UnusedVariable") // Storing what was read ahead keeps the JIT from dropping the reads.
  private long readAhead;

  public Groups(List<DataType> keyTypes, List<? extends StateType> stateTypes) {
    this.keyTypes = keyTypes;
    this.keys = GroupKeys.of(keyTypes);
    this.states =
        stateTypes.stream()
            .map(type -> new StateRow(new StateRow.Layout(type.cells())))
            .toArray(StateRow[]::new);
  }

  public GroupKeys keys() {
    return keys;
  }

  public StateRow[] states() {
    return states;
  }

  public int size() {
    return keys.size();
  }

  public int capacity() {
    return capacity;
  }

  /** Returns the group of each row's key. The array holds until the next lookup. */
  public int[] lookUp(RowBatch batch) {
    for (int place = 0; place < batch.size(); place++) {
      keys.stage(place, batch.rows()[place]);
    }
    return lookUp(batch.size());
  }

  /**
   * Returns the group of each staged key. A new one has room for its states, which are yet to be
   * created.
   */
  public int[] lookUp(int count) {
    keys.lookUp(count, found);
    if (keys.size() > capacity) {
      resize(
          Math.max(
              GroupKeys.BATCH_ROWS,
              capacity + (capacity < DOUBLED_UP_TO ? capacity : capacity / 4)));
    }
    for (StateRow state : states) {
      if (state.arrayBytes() > GroupKeys.CACHED_BYTES) {
        readAhead = state.readAhead(found, count);
      }
    }
    return found;
  }

  /** Keeps only these groups, given in rising order, and numbers them anew from zero. */
  public void retain(int[] kept) {
    GroupKeys old = keys;
    keys = GroupKeys.of(keyTypes);
    for (int group = 0; group < kept.length; group++) {
      keys.stage(0, old.keyOf(kept[group]));
      keys.lookUp(1, found);
      for (StateRow state : states) {
        state.copyGroup(kept[group], group);
      }
    }
    resize(kept.length);
    resize(kept.length + GroupKeys.BATCH_ROWS);
  }

  private void resize(int groupCount) {
    capacity = groupCount;
    for (StateRow state : states) {
      state.resize(groupCount);
    }
  }

  long arrayBytes() {
    return keys.bytes() + Stream.of(states).mapToLong(StateRow::arrayBytes).sum();
  }

  void clear() {
    keys.clear();
    resize(0);
  }
}
