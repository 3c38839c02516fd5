package dev.weir.engine.runtime.aggregate;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.runtime.Rows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Gives any aggregate a merge, a retraction and {@code distinct}: the state counts its inputs, and
 * the result is computed from them all.
 */
public record CountedInputs(Aggregation inner, List<DataType> argumentTypes, boolean distinct)
    implements Aggregation {
  /** Returns the aggregation itself if it can merge. */
  public static Aggregation ableToMerge(Aggregation aggregation, List<DataType> argumentTypes) {
    return aggregation.canMerge()
        ? aggregation
        : new CountedInputs(aggregation, argumentTypes, false);
  }

  @Override
  public String name() {
    return inner.name();
  }

  @Override
  public List<DataType> cells() {
    return List.of(LIVE_OBJECT);
  }

  @Override
  public StructType storedType() {
    return new StructType()
        .add("inputs", DataTypes.createArrayType(Rows.structOf(argumentTypes)))
        .add("counts", DataTypes.createArrayType(DataTypes.LongType));
  }

  @Override
  public DataType resultType() {
    return inner.resultType();
  }

  @Override
  public boolean canRetract() {
    return true;
  }

  @Override
  public Accumulator open(int firstArgument) {
    Accumulator replay = inner.open(0);
    StateRow scratch = new StateRow(new StateRow.Layout(inner.cells()));
    UnsafeProjection arguments = Rows.projection(argumentTypes, firstArgument);
    UnsafeProjection storedArguments = Rows.projection(argumentTypes, 0);
    return new Accumulator() {
      @Override
      public void create(StateRow state) {
        state.setObject(0, new LinkedHashMap<UnsafeRow, Long>());
      }

      @Override
      public void add(StateRow state, InternalRow input) {
        count(state, arguments.apply(input), 1);
      }

      @Override
      public void retract(StateRow state, InternalRow input) {
        count(state, arguments.apply(input), -1);
      }

      @Override
      public void merge(StateRow state, InternalRow stored) {
        ArrayData inputs = stored.getArray(0);
        ArrayData counts = stored.getArray(1);
        for (int index = 0; index < inputs.numElements(); index++) {
          count(
              state,
              storedArguments.apply(inputs.getStruct(index, argumentTypes.size())),
              counts.getLong(index));
        }
      }

      @Override
      public InternalRow store(StateRow state) {
        Map<UnsafeRow, Long> counts = counts(state);
        return new GenericInternalRow(
            new Object[] {
              new GenericArrayData(counts.keySet().toArray()),
              new GenericArrayData(counts.values().toArray())
            });
      }

      @Override
      public void restore(StateRow state, InternalRow stored) {
        create(state);
        merge(state, stored);
      }

      @Override
      public @Nullable Object result(StateRow state) {
        replay.create(scratch);
        counts(state)
            .forEach(
                (input, count) ->
                    LongStream.range(0, distinct ? 1 : count)
                        .forEach(again -> replay.add(scratch, input)));
        return replay.result(scratch);
      }
    };
  }

  private static void count(StateRow state, UnsafeRow input, long change) {
    counts(state)
        .merge(input.copy(), change, (before, more) -> before + more == 0 ? null : before + more);
  }

  @SuppressWarnings("unchecked")
  private static Map<UnsafeRow, Long> counts(StateRow state) {
    return (Map<UnsafeRow, Long>) requireNonNull(state.object(0));
  }
}
