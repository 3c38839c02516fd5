package dev.weir.engine.runtime.stream;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.runtime.aggregate.StateKeeper;
import dev.weir.engine.runtime.aggregate.StateRow;
import dev.weir.engine.runtime.rows.BlockReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Applies one batch to a {@link LookupOperator}. */
final class LookupPass implements Pass, StateKeeper {
  private record JoinedChange(int group, boolean takesBack, long number) {}

  private final StateRow remembered;
  private final int symbol;
  private final int width;
  private final BlockReader rows;
  private final ChangeRows output;

  /**
   * A row comes once for each of its matches. Where those go is settled at its first; nowhere, for
   * a retraction that has been repeated from memory.
   */
  private final Map<JoinedChange, Consumer<@Nullable InternalRow>> byJoinedRow = new HashMap<>();

  LookupPass(LookupOperator operator, StateRow remembered, Batch batch) {
    this.remembered = remembered;
    this.symbol = operator.keyTypes().size();
    this.width = operator.match().length();
    this.rows = new BlockReader(operator.inputWidth());
    this.output = new ChangeRows(operator.keyTypes(), List.of(operator.match()), batch);
  }

  @SuppressWarnings("unchecked")
  private static Deque<List<@Nullable InternalRow>> matchesIn(StateRow state) {
    return (Deque<List<@Nullable InternalRow>>) requireNonNull(state.object(0));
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
            UnsafeRow row = input.rows()[place];
            int group = groups[place];
            InternalRow match =
                row.isNullAt(symbol + 2) ? null : row.getStruct(symbol + 2, width).copy();
            byJoinedRow
                .computeIfAbsent(
                    new JoinedChange(
                        group,
                        Change.takesBack(row.getUTF8String(symbol)),
                        row.getLong(symbol + 1)),
                    first -> start(row, group, state))
                .accept(match);
          }
        });
  }

  private Consumer<@Nullable InternalRow> start(UnsafeRow row, int group, BatchState state) {
    UTF8String kind = row.getUTF8String(symbol).copy();
    long change = row.getLong(symbol + 1);
    Consumer<@Nullable InternalRow> emit =
        match ->
            output.add(
                state.keyOf(group), new GenericInternalRow(new Object[] {match}), kind, change);
    Deque<List<@Nullable InternalRow>> earlier = matchesIn(remembered.moveTo(group));
    if (change == Change.NEVER_TAKEN_BACK) {
      return emit;
    }
    if (!Change.takesBack(kind)) {
      List<@Nullable InternalRow> matches = new ArrayList<>(1);
      earlier.add(matches);
      state.setRows(group, earlier.size());
      return emit.andThen(matches::add);
    }
    if (earlier.isEmpty()) {
      // The row was emitted before the query had this join.
      return emit;
    }
    earlier.remove().forEach(emit);
    state.setRows(group, earlier.size());
    return match -> {};
  }

  @Override
  public Iterator<InternalRow> output(BatchState state) {
    return output.of(new int[0], group -> {});
  }

  @Override
  public void create(StateRow state) {
    state.setObject(0, new ArrayDeque<List<@Nullable InternalRow>>(1));
  }

  @Override
  public InternalRow store(StateRow state) {
    Object[] all =
        matchesIn(state).stream().map(matches -> new GenericArrayData(matches.toArray())).toArray();
    return new GenericInternalRow(new Object[] {new GenericArrayData(all)});
  }

  @Override
  public void restore(StateRow state, InternalRow stored) {
    create(state);
    ArrayData all = stored.getArray(0);
    for (int row = 0; row < all.numElements(); row++) {
      ArrayData saved = all.getArray(row);
      List<@Nullable InternalRow> matches = new ArrayList<>(saved.numElements());
      for (int index = 0; index < saved.numElements(); index++) {
        matches.add(saved.isNullAt(index) ? null : saved.getStruct(index, width).copy());
      }
      matchesIn(state).add(matches);
    }
  }
}
