package dev.weir.engine.runtime.stream;

import com.google.common.base.Suppliers;
import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.aggregate.Accumulator;
import dev.weir.engine.runtime.aggregate.Accumulators;
import dev.weir.engine.runtime.aggregate.Aggregation;
import dev.weir.engine.runtime.aggregate.Groups;
import dev.weir.engine.runtime.rows.BlockReader;
import dev.weir.engine.runtime.rows.BlockWriter;
import dev.weir.engine.runtime.rows.RowBatch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Applies one batch to a grouping. A key changes at most once in it. */
final class GroupPass implements Pass {
  private final GroupOperator operator;
  private final Accumulators accumulators;
  private final List<DataType> resultTypes;
  private final Supplier<UnsafeProjection> writeResults;
  private final BlockReader rows;
  private final BlockReader states;
  private final long watermarkBefore;
  private final ChangeRows output;
  private final @Nullable RankChanges ranks;

  /**
   * The groups that the batch has reached, and what the results were of those that it did not
   * create.
   */
  private final IntStream.Builder reached = IntStream.builder();

  private final BlockWriter earlierResult = new BlockWriter(Sender.ROWS);
  private final List<byte[]> earlierResults = new ArrayList<>();

  GroupPass(GroupOperator operator, Groups groups, Batch batch) {
    this.operator = operator;
    this.watermarkBefore = operator.windows() == null ? Long.MIN_VALUE : batch.watermarkBefore();
    this.accumulators = new Accumulators(operator.phase(), groups);
    this.resultTypes = operator.stateTypes().stream().map(Aggregation::resultType).toList();
    this.writeResults = Suppliers.memoize(() -> Rows.projection(resultTypes, 0));
    this.rows = new BlockReader(operator.inputWidth());
    this.states = new BlockReader(operator.phase().storedTypes().size());
    boolean oneRow = operator.shape() == GroupOperator.Shape.ONE_ROW;
    this.output =
        new ChangeRows(
            operator.keyTypes(),
            oneRow ? resultTypes : RankChanges.valueTypes(resultTypes.get(0)),
            batch);
    this.ranks = oneRow ? null : new RankChanges(operator, output);
  }

  @Override
  public List<Accumulator> keepers() {
    return accumulators.all();
  }

  @Override
  public void take(byte[] block, BatchState state) {
    BatchState.Listener listener = (group, isNew, row) -> reached(state, group, isNew, row);
    if (BlockReader.tagOf(block) == Sender.STATES) {
      states.read(
          block,
          inEachWindow(
              operator.keyTypes().size() + resultTypes.size(),
              batch -> merge(batch, state.reach(batch, listener))));
    } else if (operator.change() == Operator.ABSENT) {
      rows.read(
          block,
          inEachWindow(
              operator.inputWidth(),
              batch -> accumulators.addAll(batch, state.reach(batch, listener))));
    } else {
      rows.read(block, batch -> applyChanges(batch, state.reach(batch, listener), state));
    }
  }

  private Consumer<RowBatch> inEachWindow(int columns, Consumer<RowBatch> next) {
    return operator.hops().repeating(operator.keyTypes().size(), columns, watermarkBefore, next);
  }

  private void reached(BatchState state, int group, boolean isNew, UnsafeRow row) {
    if (isNew && operator.change() == Operator.ABSENT) {
      state.setRows(group, 1);
    }
    if (isNew && operator.windows() != null) {
      state.setDue(group, row.getLong(operator.windows().end()));
    }
    if (operator.emits() == GroupOperator.Emits.CHANGES) {
      reached.add(group);
      if (!isNew) {
        earlierResult.add(writeResults.get().apply(accumulators.results(group)));
        if (earlierResult.isFull()) {
          earlierResults.add(earlierResult.take());
        }
      }
    }
  }

  private void merge(RowBatch batch, int[] groups) {
    for (int place = 0; place < batch.size(); place++) {
      accumulators.merge(groups[place], batch.rows()[place], operator.keyTypes().size());
    }
  }

  private void applyChanges(RowBatch batch, int[] groups, BatchState state) {
    for (int place = 0; place < batch.size(); place++) {
      UnsafeRow row = batch.rows()[place];
      int group = groups[place];
      if (!Change.takesBack(row.getUTF8String(operator.change()))) {
        state.setRows(group, state.rows(group) + 1);
        accumulators.add(group, row);
      } else if (!state.isNew(group) && state.rows(group) > 0) {
        // Only an earlier batch's row is taken back, so a new group, whose state has expired, has
        // none.
        state.setRows(group, state.rows(group) - 1);
        accumulators.retract(group, row);
      }
    }
  }

  @Override
  public Iterator<InternalRow> output(BatchState state) {
    if (operator.emits() != GroupOperator.Emits.CHANGES) {
      int[] groups =
          operator.emits() == GroupOperator.Emits.EVERYTHING
              ? state.everyGroup()
              : state.dueGroups();
      return output.of(
          groups, group -> emit(state.keyOf(group), null, accumulators.results(group)));
    }
    earlierResults.add(earlierResult.take());
    Iterator<UnsafeRow> earlier =
        new BlockReader(resultTypes.size()).rows(earlierResults.iterator());
    // As in Flink: an unchanged result keeps the state that depends on it from expiring.
    boolean repeats = operator.expiry().kind() == Expiry.Kind.CLOCK;
    return output.of(
        reached.build().toArray(),
        group -> {
          UnsafeRow before = state.isNew(group) ? null : earlier.next();
          UnsafeRow after =
              state.rows(group) == 0 ? null : writeResults.get().apply(accumulators.results(group));
          if (repeats || !Objects.equals(before, after)) {
            emit(state.keyOf(group), before, after);
          }
        });
  }

  private void emit(InternalRow key, @Nullable InternalRow before, @Nullable InternalRow after) {
    if (ranks == null) {
      output.change(key, before, after);
    } else {
      ranks.emit(key, before, after);
    }
  }
}
