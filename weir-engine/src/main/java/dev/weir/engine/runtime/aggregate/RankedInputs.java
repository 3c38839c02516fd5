package dev.weir.engine.runtime.aggregate;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.runtime.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Keeps all of a group's inputs in order, so that its first ones are known whichever are taken
 * back.
 *
 * @param order over a row of the arguments
 * @param limit how many of the first rows the result holds; empty for just the first value that is
 *     not null, as in {@code min} and {@code max}
 */
public record RankedInputs(
    String name, List<DataType> argumentTypes, List<SortOrder> order, @Nullable Integer limit)
    implements Aggregation {
  @Override
  public List<DataType> cells() {
    return List.of(LIVE_OBJECT);
  }

  @Override
  public StructType storedType() {
    return CountingAccumulator.storedType(argumentTypes);
  }

  @Override
  public DataType resultType() {
    return limit == null
        ? argumentTypes.get(0)
        : DataTypes.createArrayType(Rows.structOf(argumentTypes));
  }

  @Override
  public boolean canRetract() {
    return true;
  }

  @Override
  public Accumulator open(int firstArgument) {
    BaseOrdering ordering = RowOrdering.create(seq(order), seq(List.of()));
    // Rows that tie must still be told apart, and in the same way after a restart.
    Comparator<UnsafeRow> total =
        Comparator.<UnsafeRow, InternalRow>comparing(row -> row, ordering)
            .thenComparing(UnsafeRow::getBytes, Arrays::compare);
    return new CountingAccumulator(argumentTypes, firstArgument, true) {
      @Override
      Map<UnsafeRow, long[]> newMap() {
        return new TreeMap<>(total);
      }

      @Override
      boolean matters(UnsafeRow input) {
        return limit != null || !input.isNullAt(0);
      }

      @Override
      public @Nullable Object result(StateRow state) {
        Counts counts = countsOf(state);
        int wanted = limit == null ? 1 : limit;
        List<UnsafeRow> first = new ArrayList<>();
        Iterator<Map.Entry<UnsafeRow, long[]>> all =
            counts == null ? Collections.emptyIterator() : counts.byInput.entrySet().iterator();
        while (first.size() < wanted && all.hasNext()) {
          Map.Entry<UnsafeRow, long[]> input = all.next();
          first.addAll(
              Collections.nCopies(
                  (int) Math.min(wanted - first.size(), input.getValue()[0]), input.getKey()));
        }
        if (limit != null) {
          return new GenericArrayData(first.toArray());
        }
        return first.isEmpty() ? null : first.get(0).get(0, argumentTypes.get(0));
      }
    };
  }
}
