package dev.weir.engine.runtime.aggregate;

import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.types.Arguments;
import dev.weir.engine.runtime.types.Converter;
import dev.weir.engine.runtime.types.Declared;
import dev.weir.engine.runtime.types.Untyped;
import dev.weir.engine.runtime.types.ValueType;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.expressions.UserDefinedAggregateFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Adapts Spark's {@code UserDefinedAggregateFunction}, whose state is a row of declared columns.
 */
@SuppressWarnings("deprecation") // Spark deprecates the class, and Byzer's scripts extend it.
public record RowAggregation(
    UserCode code,
    String className,
    StructType input,
    List<DataType> argumentTypes,
    StructType buffer,
    DataType resultType)
    implements UserAggregation {

  public static List<ValueType> parametersOf(StructType input) {
    return Stream.of(input.fields())
        .<ValueType>map(field -> new Declared(Untyped.ANY, field.dataType()))
        .toList();
  }

  @Override
  public List<DataType> cells() {
    return LiveRow.cellsOf(buffer);
  }

  @Override
  public StructType storedType() {
    return buffer.asNullable();
  }

  @Override
  public Instance open(int firstArgument) {
    return new Instance(this, firstArgument);
  }

  /** Generated code takes the parts and calls {@code update} itself. */
  public static final class Instance extends UserAccumulator {
    private final UserDefinedAggregateFunction function;
    private final int firstArgument;
    private final Arguments arguments;
    private final LiveRow input;
    private final LiveRow buffer;
    private final LiveRow other;
    private final Converter result;

    private Instance(RowAggregation aggregation, int firstArgument) {
      super(aggregation.code);
      this.function =
          (UserDefinedAggregateFunction) aggregation.code.instantiate(aggregation.className);
      this.firstArgument = firstArgument;
      this.arguments = new Arguments(parametersOf(aggregation.input), aggregation.argumentTypes);
      this.input = new LiveRow(aggregation.input);
      this.buffer = new LiveRow(aggregation.buffer);
      this.other = new LiveRow(aggregation.buffer);
      this.result = Untyped.ANY.converter(aggregation.resultType);
    }

    public UserDefinedAggregateFunction function() {
      return function;
    }

    public Arguments arguments() {
      return arguments;
    }

    public LiveRow input() {
      return input;
    }

    public LiveRow buffer() {
      return buffer;
    }

    @Override
    protected void doCreate(StateRow state) {
      function.initialize(buffer.over(state.reset()));
    }

    @Override
    protected void doAdd(StateRow state, InternalRow row) {
      for (int index = 0; index < input.length(); index++) {
        input.cells().update(index, arguments.read(row, firstArgument, index));
      }
      function.update(buffer.over(state), input);
    }

    @Override
    protected void doMerge(StateRow state, InternalRow stored) {
      function.merge(buffer.over(state), other.read(stored));
    }

    @Override
    protected InternalRow doStore(StateRow state) {
      return buffer.over(state).write();
    }

    @Override
    protected void doRestore(StateRow state, InternalRow stored) {
      buffer.over(state).read(stored);
    }

    @Override
    protected @Nullable Object doResult(StateRow state) {
      return result.toSql(function.evaluate(buffer.over(state)));
    }
  }
}
