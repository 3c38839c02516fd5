package dev.weir.engine.runtime.stream;

import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.base.Suppliers;
import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.aggregate.StateKeeper;
import dev.weir.engine.runtime.aggregate.StateRow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * A group as it is stored: its keys, its rows, its due time, a bit for each state that is stored as
 * its changes only, and the states. A record with no rows says that the group has gone.
 */
public final class StateRecords {
  private static final int FIRST_STATE = 3;

  private final KeyedState state;
  private final List<? extends StateKeeper> keepers;
  private final int keys;
  private final int[] widths;
  private final Supplier<UnsafeProjection> writer;
  private final InternalRow head =
      new SpecificInternalRow(
          seq(List.of(DataTypes.LongType, DataTypes.LongType, DataTypes.LongType)));
  private final InternalRow states;
  private final JoinedRow values;
  private final JoinedRow record = new JoinedRow();

  StateRecords(Operator operator, KeyedState state, List<? extends StateKeeper> keepers) {
    this.state = state;
    this.keepers = keepers;
    this.keys = operator.keyTypes().size();
    this.widths =
        operator.stateTypes().stream().mapToInt(type -> type.storedType().length()).toArray();
    this.writer = Suppliers.memoize(() -> Rows.projection(typesOf(operator), 0));
    this.states = new GenericInternalRow(keepers.size());
    this.values = new JoinedRow(head, states);
  }

  public static List<DataType> typesOf(Operator operator) {
    List<DataType> types = new ArrayList<>(operator.keyTypes());
    types.addAll(List.of(DataTypes.LongType, DataTypes.LongType, DataTypes.LongType));
    operator.stateTypes().forEach(type -> types.add(type.storedType()));
    return types;
  }

  static boolean hasGone(InternalRow record, int keys) {
    return record.getLong(keys) == 0;
  }

  long dueOf(InternalRow stored) {
    return stored.getLong(keys + 1);
  }

  /** The record holds until the next is asked for. */
  UnsafeRow of(int group, boolean whole) {
    head.setLong(0, state.rows[group]);
    head.setLong(1, state.due[group]);
    long changesOnly = 0;
    for (int index = 0; index < widths.length; index++) {
      StateRow live = state.groups.states()[index].moveTo(group);
      StateKeeper keeper = keepers.get(index);
      InternalRow changes = whole || state.rows[group] == 0 ? null : keeper.storeChanges(live);
      if (changes != null && index < Long.SIZE) {
        changesOnly |= 1L << index;
        states.update(index, changes);
      } else {
        states.update(index, state.rows[group] == 0 ? null : keeper.store(live));
      }
    }
    head.setLong(2, changesOnly);
    return writer.get().apply(record.apply(state.groups.keys().keyOf(group), values));
  }

  void restore(int group, InternalRow stored) {
    if (hasGone(stored, keys)) {
      state.drop(group);
      return;
    }
    state.setRows(group, stored.getLong(keys));
    state.setDue(group, dueOf(stored));
    for (int index = 0; index < widths.length; index++) {
      StateRow live = state.groups.states()[index].moveTo(group);
      InternalRow value = stored.getStruct(keys + FIRST_STATE + index, widths[index]);
      if (index >= Long.SIZE || (stored.getLong(keys + 2) & (1L << index)) == 0) {
        keepers.get(index).restore(live, value);
      } else {
        keepers.get(index).restoreChanges(live, value);
      }
    }
  }
}
