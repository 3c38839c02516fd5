package dev.weir.engine.runtime.aggregate;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.runtime.Rows;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Lets an aggregate with no {@code merge} run where a plan needs one: the state is the list of its
 * inputs, and the result is computed from them all.
 */
public record KeptInputs(Aggregation inner, StructType arguments) implements Aggregation {
  /** Returns the aggregation itself if it can merge. */
  public static Aggregation ifNeeded(Aggregation aggregation, List<DataType> argumentTypes) {
    return aggregation.canMerge()
        ? aggregation
        : new KeptInputs(aggregation, Rows.structOf(argumentTypes));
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
    return new StructType().add("inputs", DataTypes.createArrayType(arguments));
  }

  @Override
  public DataType resultType() {
    return inner.resultType();
  }

  @Override
  public Accumulator open(int firstArgument) {
    Accumulator replay = inner.open(0);
    StateRow scratch = new StateRow(new StateRow.Layout(inner.cells()));
    UnsafeProjection copyArguments = Rows.projection(Rows.typesOf(arguments), firstArgument);
    return new Accumulator() {
      @Override
      public void create(StateRow state) {
        state.setObject(0, new ArrayList<InternalRow>());
      }

      @Override
      public void add(StateRow state, InternalRow input) {
        inputs(state).add(copyArguments.apply(input).copy());
      }

      @Override
      public void merge(StateRow state, InternalRow stored) {
        ArrayData rows = stored.getArray(0);
        for (int index = 0; index < rows.numElements(); index++) {
          inputs(state).add(rows.getStruct(index, arguments.length()).copy());
        }
      }

      @Override
      public InternalRow store(StateRow state) {
        return new GenericInternalRow(new Object[] {new GenericArrayData(inputs(state).toArray())});
      }

      @Override
      public void restore(StateRow state, InternalRow stored) {
        create(state);
        merge(state, stored);
      }

      @Override
      public @Nullable Object result(StateRow state) {
        replay.create(scratch);
        inputs(state).forEach(input -> replay.add(scratch, input));
        return replay.result(scratch);
      }
    };
  }

  @SuppressWarnings("unchecked")
  private static List<InternalRow> inputs(StateRow state) {
    return (List<InternalRow>) requireNonNull(state.object(0));
  }
}
