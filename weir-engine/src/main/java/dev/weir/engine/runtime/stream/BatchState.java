package dev.weir.engine.runtime.stream;

import dev.weir.engine.runtime.aggregate.StateKeeper;
import dev.weir.engine.runtime.aggregate.StateRow;
import dev.weir.engine.runtime.rows.RowBatch;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * One batch's view of a partition's state. It notes which groups the batch reaches, and stores
 * those at the end.
 */
public final class BatchState {
  /**
   * An expired group counts as gone at once, so its memory need only be freed this often in a
   * lifetime.
   */
  private static final int SWEEPS_PER_TTL = 8;

  /** Hears of a group the first time that the batch reaches it. */
  interface Listener {
    /** The group's state is still as the last batch left it, or new. */
    void reached(int group, boolean isNew, UnsafeRow row);
  }

  private final KeyedState state;
  private final Backing backing;
  private final Operator operator;
  private final Batch batch;
  private final List<? extends StateKeeper> keepers;
  private final StateRecords records;
  private final boolean storesChanges;
  private final BitSet reached = new BitSet();
  private final BitSet wasStored = new BitSet();
  private final BitSet isNew = new BitSet();
  private int @Nullable [] dueGroups;

  BatchState(
      KeyedState state,
      Backing backing,
      Operator operator,
      Batch batch,
      List<? extends StateKeeper> keepers,
      boolean loads) {
    this.state = state;
    this.backing = backing;
    this.operator = operator;
    this.batch = batch;
    this.keepers = keepers;
    this.records = new StateRecords(operator, state, keepers);
    if (loads) {
      load();
    }
    this.storesChanges = backing.wants() == Backing.Wants.CHANGES;
  }

  private void load() {
    backing.load(stored -> {
      int[] groups = state.lookUp(stored);
      for (int place = 0; place < stored.size(); place++) {
        records.restore(groups[place], stored.rows()[place]);
      }
    });
  }

  /** Returns each row's group, which then has a state. A new group has no rows yet. */
  int[] reach(RowBatch rows, Listener listener) {
    int firstUnseen = state.groups.size();
    int[] groups = state.lookUp(rows);
    for (int place = 0; place < rows.size(); place++) {
      int group = groups[place];
      if (!reached.get(group)) {
        UnsafeRow stored = group >= firstUnseen ? backing.fetch(rows.rows()[place]) : null;
        if (stored != null) {
          records.restore(group, stored);
        }
        listener.reached(group, prepare(group), rows.rows()[place]);
      }
    }
    return groups;
  }

  /** Returns whether the group starts anew. */
  private boolean prepare(int group) {
    note(group);
    boolean timed = operator.expiry().kind() == Expiry.Kind.CLOCK;
    boolean fresh = state.rows[group] == 0 || (timed && state.due[group] <= batch.now());
    StateRow[] states = state.groups.states();
    if (fresh) {
      isNew.set(group);
      state.setRows(group, 0);
      state.due[group] = Long.MAX_VALUE;
      for (int index = 0; index < states.length; index++) {
        keepers.get(index).create(states[index].moveTo(group));
      }
    } else if (storesChanges) {
      for (int index = 0; index < states.length; index++) {
        keepers.get(index).watch(states[index].moveTo(group));
      }
    }
    if (timed) {
      state.setDue(group, batch.now() + operator.expiry().ttlMicros());
    }
    return fresh;
  }

  private void note(int group) {
    reached.set(group);
    if (state.rows[group] > 0) {
      wasStored.set(group);
    }
  }

  /** Makes a group that no row has reached ready to be changed. */
  void change(int group) {
    if (!reached.get(group)) {
      prepare(group);
    }
  }

  boolean isNew(int group) {
    return isNew.get(group);
  }

  long rows(int group) {
    return state.rows[group];
  }

  /** A group that is left with no rows goes at the end of the batch. */
  void setRows(int group, long count) {
    state.setRows(group, count);
  }

  void setDue(int group, long time) {
    state.setDue(group, time);
  }

  InternalRow keyOf(int group) {
    return state.groups.keys().keyOf(group);
  }

  int[] everyGroup() {
    loadWhere(stored -> true);
    return state.liveGroups().toArray();
  }

  /**
   * Returns the groups whose time has come, the earliest first. Unless their time is put off, they
   * go at the end of the batch.
   */
  int[] dueGroups() {
    if (dueGroups == null) {
      long limit = operator.expiry().limitIn(batch);
      if (limit > batch.watermarkBefore()) {
        loadWhere(stored -> records.dueOf(stored) <= limit);
      }
      dueGroups = state.nextDue > limit ? new int[0] : inOrderOfTime(findDue(limit));
    }
    return dueGroups;
  }

  private int[] findDue(long limit) {
    IntStream.Builder found = IntStream.builder();
    long next = Long.MAX_VALUE;
    for (int group = 0; group < state.groups.size(); group++) {
      if (state.rows[group] > 0 && state.due[group] <= limit) {
        found.add(group);
      } else if (state.rows[group] > 0) {
        next = Math.min(next, state.due[group]);
      }
    }
    state.nextDue = Math.max(next, limit + operator.expiry().ttlMicros() / SWEEPS_PER_TTL);
    return found.build().toArray();
  }

  private int[] inOrderOfTime(int[] groups) {
    long[] times = IntStream.of(groups).mapToLong(group -> state.due[group]).sorted().toArray();
    return IntStream.of(groups)
        .mapToLong(
            group -> ((long) Arrays.binarySearch(times, state.due[group]) << Integer.SIZE) | group)
        .sorted()
        .mapToInt(ranked -> (int) ranked)
        .toArray();
  }

  private void loadWhere(Predicate<UnsafeRow> wanted) {
    RowBatch one = new RowBatch(StateRecords.typesOf(operator).size());
    backing.scan(stored -> {
      if (wanted.test(stored)) {
        one.clear();
        one.add(stored);
        int firstUnseen = state.groups.size();
        int group = state.lookUp(one)[0];
        if (group >= firstUnseen) {
          records.restore(group, stored);
        }
      }
    });
  }

  /** Stores the batch's work, and returns how many keys the partition holds. */
  long commit() {
    long limit = operator.expiry().limitIn(batch);
    for (int group : dueGroups()) {
      if (state.due[group] <= limit) {
        if (!reached.get(group)) {
          note(group);
        }
        state.drop(group);
      }
    }
    reached.stream().filter(group -> state.rows[group] == 0).forEach(state::drop);
    IntStream changed =
        backing.wants() == Backing.Wants.EVERY_GROUP
            ? state.liveGroups()
            : reached.stream().filter(group -> state.rows[group] > 0 || wasStored.get(group));
    return backing.commit(
        changed.mapToObj(group -> records.of(group, !storesChanges || isNew.get(group))).iterator(),
        state);
  }
}
