package dev.weir.engine.runtime.stream;

import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.base.Suppliers;
import com.google.common.collect.AbstractIterator;
import dev.weir.engine.runtime.Rows;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Builds an operator's output: a key, values, a change's symbol, and a number that the two rows of
 * an update share.
 */
final class ChangeRows {
  private static final int OPERATOR_SHIFT = 54;
  private static final int PARTITION_SHIFT = 36;

  private final Queue<InternalRow> ready = new ArrayDeque<>();
  private final Supplier<UnsafeProjection> writer;
  private final InternalRow marks =
      new SpecificInternalRow(seq(List.of(DataTypes.StringType, DataTypes.LongType)));
  private final JoinedRow values = new JoinedRow();
  private final JoinedRow row = new JoinedRow();
  private long number;

  ChangeRows(List<DataType> keyTypes, List<DataType> valueTypes, Batch batch) {
    List<DataType> types =
        Stream.of(keyTypes, valueTypes, List.of(DataTypes.StringType, DataTypes.LongType))
            .flatMap(List::stream)
            .toList();
    this.writer = Suppliers.memoize(() -> Rows.projection(types, 0));
    this.number =
        ((long) batch.operator() << OPERATOR_SHIFT)
            | ((long) TaskContext.getPartitionId() << PARTITION_SHIFT);
  }

  /** Adds the rows that lead from one value to another. Null stands for no row. */
  void change(InternalRow key, @Nullable InternalRow before, @Nullable InternalRow after) {
    number++;
    if (before != null) {
      add(key, before, (after == null ? Change.DELETE : Change.OLD_VALUE).symbol(), number);
    }
    if (after != null) {
      add(key, after, (before == null ? Change.INSERT : Change.NEW_VALUE).symbol(), number);
    }
  }

  void add(InternalRow key, InternalRow value, UTF8String symbol, long change) {
    marks.update(0, symbol);
    marks.setLong(1, change);
    ready.add(writer.get().apply(row.apply(key, values.apply(value, marks))).copy());
  }

  /**
   * Returns the rows added so far, and then those that {@code emit} adds for each group in turn.
   */
  Iterator<InternalRow> of(int[] groups, IntConsumer emit) {
    return new AbstractIterator<>() {
      private int next;

      @Override
      protected @Nullable InternalRow computeNext() {
        while (ready.isEmpty() && next < groups.length) {
          emit.accept(groups[next++]);
        }
        return ready.isEmpty() ? endOfData() : ready.remove();
      }
    };
  }
}
