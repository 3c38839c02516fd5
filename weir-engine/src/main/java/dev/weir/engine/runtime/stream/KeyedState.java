package dev.weir.engine.runtime.stream;

import dev.weir.engine.runtime.aggregate.Groups;
import dev.weir.engine.runtime.aggregate.StateRow;
import dev.weir.engine.runtime.rows.RowBatch;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The live state of one operator in one partition, which lasts from batch to batch. A group that
 * has gone keeps its number until enough have gone to number them all anew.
 */
final class KeyedState {
  private static final int FEWEST_GONE_TO_COMPACT = 1024;

  final Groups groups;

  /**
   * How many rows stand behind each group; zero once it has gone. It is one where no row is ever
   * taken back.
   */
  long[] rows = new long[0];

  /** When each group goes; see {@link Expiry}. */
  long[] due = new long[0];

  /** No group needs to be looked at before this time. */
  long nextDue = Long.MAX_VALUE;

  int live;

  KeyedState(Operator operator) {
    this.groups = new Groups(operator.keyTypes(), operator.stateTypes());
  }

  int[] lookUp(RowBatch batch) {
    int[] found = groups.lookUp(batch);
    if (rows.length < groups.capacity()) {
      rows = Arrays.copyOf(rows, groups.capacity());
      due = Arrays.copyOf(due, groups.capacity());
    }
    return found;
  }

  void setRows(int group, long count) {
    live += Long.signum(count) - Long.signum(rows[group]);
    rows[group] = count;
  }

  void setDue(int group, long time) {
    due[group] = time;
    nextDue = Math.min(nextDue, time);
  }

  void drop(int group) {
    setRows(group, 0);
    for (StateRow state : groups.states()) {
      state.moveTo(group).reset();
    }
  }

  IntStream liveGroups() {
    return IntStream.range(0, groups.size()).filter(group -> rows[group] > 0);
  }

  void compactIfSparse() {
    if (groups.size() - live > Math.max(live, FEWEST_GONE_TO_COMPACT)) {
      int[] kept = liveGroups().toArray();
      rows = IntStream.of(kept).mapToLong(group -> rows[group]).toArray();
      due = IntStream.of(kept).mapToLong(group -> due[group]).toArray();
      groups.retain(kept);
    }
  }
}
