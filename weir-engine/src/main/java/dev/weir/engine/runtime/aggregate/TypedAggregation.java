package dev.weir.engine.runtime.aggregate;

import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.types.Arguments;
import dev.weir.engine.runtime.types.ValueType;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** Adapts Spark's {@code Aggregator}, whose state is an object with an encoder of its own. */
public record TypedAggregation(
    UserCode code,
    String className,
    ValueType input,
    DataType inputType,
    Encoding buffer,
    Encoding output)
    implements UserAggregation {

  @Override
  public List<DataType> cells() {
    return List.of(LIVE_OBJECT);
  }

  @Override
  public StructType storedType() {
    return buffer.columns().asNullable();
  }

  @Override
  public DataType resultType() {
    return output.valueType().asNullable();
  }

  @Override
  public Instance open(int firstArgument) {
    return new Instance(this, firstArgument);
  }

  /** Generated code takes the parts and calls {@code reduce} itself. */
  public static final class Instance extends UserAccumulator {
    private final Aggregator<@Nullable Object, @Nullable Object, @Nullable Object> function;
    private final int firstArgument;
    private final Arguments arguments;
    private final Function1<Object, InternalRow> writeState;
    private final Function1<InternalRow, Object> readState;
    private final Function1<Object, InternalRow> writeResult;
    private final boolean resultIsStruct;
    private final DataType resultType;

    @SuppressWarnings("unchecked")
    private Instance(TypedAggregation aggregation, int firstArgument) {
      super(aggregation.code);
      this.function =
          (Aggregator<@Nullable Object, @Nullable Object, @Nullable Object>)
              aggregation.code.instantiate(aggregation.className);
      this.firstArgument = firstArgument;
      this.arguments = new Arguments(List.of(aggregation.input), List.of(aggregation.inputType));
      this.writeState = aggregation.buffer.writer();
      this.readState = aggregation.buffer.reader();
      this.writeResult = aggregation.output.writer();
      this.resultIsStruct = aggregation.output.isStruct();
      this.resultType = aggregation.resultType();
    }

    public Aggregator<@Nullable Object, @Nullable Object, @Nullable Object> function() {
      return function;
    }

    public Arguments arguments() {
      return arguments;
    }

    @Override
    protected void doCreate(StateRow state) {
      state.setObject(0, function.zero());
    }

    @Override
    protected void doAdd(StateRow state, InternalRow row) {
      if (!arguments.skips(row, firstArgument)) {
        state.setObject(0, function.reduce(state.object(0), arguments.read(row, firstArgument, 0)));
      }
    }

    @Override
    protected void doMerge(StateRow state, InternalRow stored) {
      state.setObject(0, function.merge(state.object(0), readState.apply(stored)));
    }

    @Override
    protected InternalRow doStore(StateRow state) {
      return writeState.apply(state.object(0));
    }

    @Override
    protected void doRestore(StateRow state, InternalRow stored) {
      state.setObject(0, readState.apply(stored));
    }

    @Override
    protected @Nullable Object doResult(StateRow state) {
      Object value = function.finish(state.object(0));
      if (value == null) {
        return null;
      }
      InternalRow row = writeResult.apply(value);
      return InternalRow.copyValue(resultIsStruct ? row : row.get(0, resultType));
    }
  }
}
