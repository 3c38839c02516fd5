package dev.weir.engine.runtime.stream;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Turns a group's first rows, before and after a batch, into the changes of a Top-N. */
public final class RankChanges {
  private final ChangeRows output;
  private final boolean ranked;
  private final int width;

  RankChanges(GroupOperator operator, ChangeRows output) {
    this.output = output;
    this.ranked = operator.shape() == GroupOperator.Shape.RANKED_ROWS;
    this.width =
        ((StructType) valueTypes(operator.stateTypes().get(0).resultType()).get(0)).length();
  }

  /** Returns the types of a row and its rank. */
  public static List<DataType> valueTypes(DataType firstRows) {
    return List.of(((ArrayType) firstRows).elementType(), DataTypes.IntegerType);
  }

  void emit(InternalRow key, @Nullable InternalRow before, @Nullable InternalRow after) {
    List<InternalRow> old = rowsOf(before);
    List<InternalRow> current = rowsOf(after);
    if (ranked) {
      for (int place = 0; place < Math.max(old.size(), current.size()); place++) {
        InternalRow was = place < old.size() ? withRank(old.get(place), place + 1) : null;
        InternalRow is = place < current.size() ? withRank(current.get(place), place + 1) : null;
        if (!Objects.equals(was, is)) {
          output.change(key, was, is);
        }
      }
      return;
    }
    Multiset<InternalRow> left = LinkedHashMultiset.create(old);
    List<InternalRow> entered = current.stream().filter(row -> !left.remove(row)).toList();
    left.forEach(row -> output.change(key, withRank(row, 1), null));
    entered.forEach(row -> output.change(key, null, withRank(row, 1)));
  }

  private List<InternalRow> rowsOf(@Nullable InternalRow result) {
    if (result == null) {
      return List.of();
    }
    ArrayData rows = result.getArray(0);
    return IntStream.range(0, rows.numElements())
        .mapToObj(place -> rows.getStruct(place, width))
        .toList();
  }

  private static InternalRow withRank(InternalRow row, int rank) {
    return new GenericInternalRow(new Object[] {row, rank});
  }
}
