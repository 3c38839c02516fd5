package dev.weir.engine.runtime.stream;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.runtime.aggregate.Accumulator;
import dev.weir.engine.runtime.aggregate.Phase;
import dev.weir.engine.runtime.aggregate.StateKeeper;
import dev.weir.engine.runtime.aggregate.StateRow;
import dev.weir.engine.runtime.rows.BlockReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Applies one batch to a grouping by session. Ranges that overlap or touch are one session. */
final class SessionPass implements Pass, StateKeeper {
  private static final int FIRST_STATE = 2;

  private static final class Session {
    long start;
    long end;
    final StateRow[] states;

    Session(long start, long end, List<StateRow.Layout> layouts) {
      this.start = start;
      this.end = end;
      this.states = layouts.stream().map(StateRow::new).toArray(StateRow[]::new);
    }
  }

  private final List<Phase.Call> calls;
  private final List<Accumulator> accumulators;
  private final List<StateRow.Layout> layouts;
  private final int[] storedWidths;
  private final int start;
  private final StateRow sessions;
  private final Batch batch;
  private final BlockReader rows;
  private final Consumer<InternalRow> dropLate;
  private final ChangeRows output;

  SessionPass(SessionOperator operator, StateRow sessions, Batch batch) {
    this.calls = operator.calls();
    this.accumulators =
        calls.stream().map(call -> call.aggregation().open(call.firstArgument())).toList();
    this.layouts =
        calls.stream().map(call -> new StateRow.Layout(call.aggregation().cells())).toList();
    this.storedWidths =
        calls.stream().mapToInt(call -> call.aggregation().storedType().length()).toArray();
    this.start = operator.keyTypes().size();
    this.sessions = sessions;
    this.batch = batch;
    this.rows = new BlockReader(operator.inputWidth());
    this.dropLate = operator.windows().dropper(batch);
    List<DataType> values = new ArrayList<>(List.of(DataTypes.LongType, DataTypes.LongType));
    calls.forEach(call -> values.add(call.aggregation().resultType()));
    this.output = new ChangeRows(operator.keyTypes(), values, batch);
  }

  /** Returns a key's open sessions by their starts. */
  @SuppressWarnings("unchecked")
  private static NavigableMap<Long, Session> openIn(StateRow state) {
    return (NavigableMap<Long, Session>) requireNonNull(state.object(0));
  }

  @Override
  public List<StateKeeper> keepers() {
    return List.of(this);
  }

  @Override
  public void take(byte[] block, BatchState state) {
    rows.read(
        block,
        input -> {
          int[] groups = state.reach(input, (group, isNew, row) -> {});
          for (int place = 0; place < input.size(); place++) {
            add(openIn(sessions.moveTo(groups[place])), input.rows()[place]);
            settle(state, groups[place]);
          }
        });
  }

  private void settle(BatchState state, int group) {
    NavigableMap<Long, Session> open = openIn(sessions.moveTo(group));
    state.setRows(group, open.size());
    if (!open.isEmpty()) {
      state.setDue(group, open.firstEntry().getValue().end);
    }
  }

  private void add(NavigableMap<Long, Session> open, InternalRow row) {
    long from = row.getLong(start);
    long to = row.getLong(start + 1);
    Session session = null;
    for (Map.Entry<Long, Session> met = open.floorEntry(to);
        met != null && met.getValue().end >= from;
        met = open.floorEntry(to)) {
      open.remove(met.getKey());
      session = session == null ? met.getValue() : merged(met.getValue(), session);
    }
    if (session == null && to <= batch.watermarkBefore()) {
      dropLate.accept(row);
      return;
    }
    if (session == null) {
      session = new Session(from, to, layouts);
      for (int call = 0; call < calls.size(); call++) {
        accumulators.get(call).create(session.states[call]);
      }
    }
    session.start = Math.min(session.start, from);
    session.end = Math.max(session.end, to);
    open.put(session.start, session);
    for (int call = 0; call < calls.size(); call++) {
      if (calls.get(call).counts(row)) {
        accumulators.get(call).add(session.states[call], row);
      }
    }
  }

  private Session merged(Session earlier, Session later) {
    earlier.end = later.end;
    for (int call = 0; call < calls.size(); call++) {
      accumulators
          .get(call)
          .merge(earlier.states[call], accumulators.get(call).store(later.states[call]).copy());
    }
    return earlier;
  }

  @Override
  public Iterator<InternalRow> output(BatchState state) {
    return output.of(
        state.dueGroups(),
        group -> {
          state.change(group);
          NavigableMap<Long, Session> open = openIn(sessions.moveTo(group));
          while (!open.isEmpty() && open.firstEntry().getValue().end <= batch.watermark()) {
            output.change(
                state.keyOf(group),
                null,
                rowOf(open.pollFirstEntry().getValue(), Accumulator::result));
          }
          settle(state, group);
        });
  }

  private InternalRow rowOf(
      Session session, BiFunction<Accumulator, StateRow, @Nullable Object> column) {
    InternalRow row = new GenericInternalRow(FIRST_STATE + calls.size());
    row.update(0, session.start);
    row.update(1, session.end);
    for (int call = 0; call < calls.size(); call++) {
      row.update(FIRST_STATE + call, column.apply(accumulators.get(call), session.states[call]));
    }
    return row;
  }

  @Override
  public void create(StateRow state) {
    state.setObject(0, new TreeMap<Long, Session>());
  }

  @Override
  public InternalRow store(StateRow state) {
    Object[] stored =
        openIn(state).values().stream()
            .map(session -> rowOf(session, (accumulator, live) -> accumulator.store(live).copy()))
            .toArray();
    return new GenericInternalRow(new Object[] {new GenericArrayData(stored)});
  }

  @Override
  public void restore(StateRow state, InternalRow stored) {
    create(state);
    ArrayData all = stored.getArray(0);
    for (int index = 0; index < all.numElements(); index++) {
      InternalRow saved = all.getStruct(index, FIRST_STATE + calls.size());
      Session session = new Session(saved.getLong(0), saved.getLong(1), layouts);
      for (int call = 0; call < calls.size(); call++) {
        accumulators
            .get(call)
            .restore(session.states[call], saved.getStruct(FIRST_STATE + call, storedWidths[call]));
      }
      openIn(state).put(session.start, session);
    }
  }
}
