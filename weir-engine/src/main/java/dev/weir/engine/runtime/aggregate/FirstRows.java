package dev.weir.engine.runtime.aggregate;

import static dev.weir.engine.runtime.Scala.seq;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.runtime.Rows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Keeps a group's first rows in some order, where no row is ever taken back.
 *
 * @param order over a row of the arguments
 * @param newerWins whether a row goes before those that it ties with
 */
public record FirstRows(
    List<DataType> argumentTypes, List<SortOrder> order, int limit, boolean newerWins)
    implements Aggregation {
  @Override
  public String name() {
    return "row_number";
  }

  @Override
  public List<DataType> cells() {
    return List.of(LIVE_OBJECT);
  }

  @Override
  public StructType storedType() {
    return new StructType().add("rows", resultType());
  }

  @Override
  public DataType resultType() {
    return DataTypes.createArrayType(Rows.structOf(argumentTypes));
  }

  @Override
  public Accumulator open(int firstArgument) {
    BaseOrdering ordering = RowOrdering.create(seq(order), seq(List.of()));
    UnsafeProjection arguments = Rows.projection(argumentTypes, firstArgument);
    return new Accumulator() {
      @Override
      public void create(StateRow state) {
        state.setObject(0, new ArrayList<InternalRow>(1));
      }

      @Override
      public void add(StateRow state, InternalRow input) {
        insert(rowsOf(state), arguments.apply(input));
      }

      private void insert(List<InternalRow> rows, InternalRow row) {
        int tie = newerWins ? 1 : -1;
        Comparator<InternalRow> neverEqual =
            (kept, offered) -> {
              int sign = ordering.compare(kept, offered);
              return sign == 0 ? tie : sign;
            };
        if (rows.size() < limit || neverEqual.compare(rows.get(limit - 1), row) > 0) {
          rows.add(-Collections.binarySearch(rows, row, neverEqual) - 1, row.copy());
          if (rows.size() > limit) {
            rows.remove(limit);
          }
        }
      }

      @Override
      public void merge(StateRow state, InternalRow stored) {
        ArrayData rows = stored.getArray(0);
        for (int index = 0; index < rows.numElements(); index++) {
          insert(rowsOf(state), rows.getStruct(index, argumentTypes.size()));
        }
      }

      @Override
      public InternalRow store(StateRow state) {
        return new GenericInternalRow(new Object[] {result(state)});
      }

      @Override
      public void restore(StateRow state, InternalRow stored) {
        create(state);
        merge(state, stored);
      }

      @Override
      public Object result(StateRow state) {
        return new GenericArrayData(rowsOf(state).toArray());
      }
    };
  }

  @SuppressWarnings("unchecked")
  private static List<InternalRow> rowsOf(StateRow state) {
    return (List<InternalRow>) requireNonNull(state.object(0));
  }
}
