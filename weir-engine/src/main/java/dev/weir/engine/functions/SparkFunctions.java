package dev.weir.engine.functions;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.catalyst.calls.Call;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.functions.signature.Signatures;
import dev.weir.engine.runtime.FastPaths;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.aggregate.Encoding;
import dev.weir.engine.runtime.aggregate.RowAggregation;
import dev.weir.engine.runtime.aggregate.StateShape;
import dev.weir.engine.runtime.aggregate.TypedAggregation;
import dev.weir.engine.runtime.types.StructuredType;
import dev.weir.engine.runtime.types.Untyped;
import dev.weir.engine.runtime.types.ValueType;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.expressions.UserDefinedAggregateFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Reads Spark's two kinds of aggregate. */
@SuppressWarnings(
    "deprecation") // Spark deprecates UserDefinedAggregateFunction, and Byzer's scripts extend it.
final class SparkFunctions {
  private SparkFunctions() {}

  static FunctionDefinition rowAggregate(UserDefinedAggregateFunction function, UserCode code) {
    String className = function.getClass().getName();
    StructType input = function.inputSchema();
    StructType buffer = function.bufferSchema();
    DataType result = function.dataType().asNullable();
    return call -> {
      Call fitted = fit(call, RowAggregation.parametersOf(input));
      return fitted.toAggregate(
          new RowAggregation(code, className, input, fitted.argumentTypes(), buffer, result));
    };
  }

  static FunctionDefinition typedAggregate(Aggregator<?, ?, ?> function, UserCode code) {
    String className = function.getClass().getName();
    ValueType input = Signatures.typeArgument(function.getClass(), Aggregator.class, 0);
    Encoding buffer = new Encoding(function.bufferEncoder());
    Encoding output = new Encoding(function.outputEncoder());
    refuseLossy(buffer, function.bufferEncoder().clsTag().runtimeClass());
    Object zero = function.zero();
    StateShape shape = zero == null ? StateShape.LIVE : StateShape.of(zero.getClass());
    return call -> {
      // An input class may be passed as one struct, or field by field.
      List<DataType> given = call.argumentTypes();
      boolean oneStruct = given.size() == 1 && given.get(0) instanceof StructType;
      boolean spread = input instanceof StructuredType && !oneStruct;
      Call fitted =
          input == Untyped.ROW && !oneStruct
              ? call.asOneStruct()
              : fit(call, TypedAggregation.parametersOf(input, spread));
      StateShape kept = FastPaths.areOn() ? shape : StateShape.LIVE;
      return fitted.toAggregate(
          new TypedAggregation(
              code, className, input, spread, fitted.argumentTypes(), kept, buffer, output));
    };
  }

  /**
   * A bean encoder skips fields that lack a getter and setter, and their values would vanish in a
   * shuffle.
   */
  private static void refuseLossy(Encoding buffer, Class<?> state) {
    if (buffer.isStruct()
        && !scala.Product.class.isAssignableFrom(state)
        && !Row.class.isAssignableFrom(state)) {
      List<String> fields = Signatures.fieldNames(state);
      if (fields.size() > buffer.columns().length()) {
        throw new DefinitionException(
            "its bufferEncoder keeps only %s of the fields %s; give each a getter and a setter, or use Encoders.kryo"
                .formatted(List.of(buffer.columns().fieldNames()), fields));
      }
    }
  }

  private static Call fit(Call call, List<ValueType> parameters) {
    String form =
        parameters.stream()
            .map(type -> type.sqlType().map(DataType::simpleString).orElse("any"))
            .collect(joining(", ", "(", ")"));
    return call.fit(parameters)
        .orElseThrow(
            () -> call.misfit(List.of(form), parameters.size() == call.argumentTypes().size()));
  }
}
