package dev.weir.engine.runtime.aggregate;

import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.types.Arguments;
import dev.weir.engine.runtime.types.StructuredType;
import dev.weir.engine.runtime.types.ValueType;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/**
 * Adapts Spark's {@code Aggregator}, whose state is an object with an encoder of its own.
 *
 * @param spread whether the arguments are the fields of the input, rather than the input itself
 */
public record TypedAggregation(
    UserCode code,
    String className,
    ValueType input,
    boolean spread,
    List<DataType> argumentTypes,
    StateShape shape,
    Encoding buffer,
    Encoding output)
    implements UserAggregation {

  /** Returns what each argument is converted to. */
  public static List<ValueType> parametersOf(ValueType input, boolean spread) {
    return spread
        ? ((StructuredType) input).members().stream().map(StructuredType.Member::type).toList()
        : List.of(input);
  }

  public List<ValueType> parameters() {
    return parametersOf(input, spread);
  }

  @Override
  public List<DataType> cells() {
    return shape.cells();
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
    private final Function<@Nullable Object[], ? extends @Nullable Object> inputOf;
    private final ObjectCell cell;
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
      this.arguments = new Arguments(aggregation.parameters(), aggregation.argumentTypes);
      this.inputOf =
          aggregation.spread ? ((StructuredType) aggregation.input).builder() : values -> values[0];
      this.cell = aggregation.shape.open();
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

    public ObjectCell cell() {
      return cell;
    }

    @Override
    protected void doCreate(StateRow state) {
      cell.set(state, function.zero());
    }

    @Override
    protected void doAdd(StateRow state, InternalRow row) {
      if (!arguments.skips(row, firstArgument)) {
        cell.set(
            state,
            function.reduce(cell.get(state), inputOf.apply(arguments.readAll(row, firstArgument))));
      }
    }

    @Override
    protected void doMerge(StateRow state, InternalRow stored) {
      cell.set(state, function.merge(cell.get(state), readState.apply(stored)));
    }

    @Override
    protected InternalRow doStore(StateRow state) {
      return writeState.apply(cell.get(state));
    }

    @Override
    protected void doRestore(StateRow state, InternalRow stored) {
      cell.set(state, readState.apply(stored));
    }

    @Override
    protected @Nullable Object doResult(StateRow state) {
      Object value = function.finish(cell.get(state));
      if (value == null) {
        return null;
      }
      InternalRow row = writeResult.apply(value);
      return InternalRow.copyValue(resultIsStruct ? row : row.get(0, resultType));
    }
  }
}
