package dev.weir.engine.functions;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.catalyst.Call;
import dev.weir.engine.catalyst.FastPaths;
import dev.weir.engine.catalyst.FunctionDefinition;
import dev.weir.engine.functions.signature.Signatures;
import dev.weir.engine.functions.signature.UnsupportedTypeException;
import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.ScalarMethod;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.aggregate.Encoding;
import dev.weir.engine.runtime.aggregate.RowAggregation;
import dev.weir.engine.runtime.aggregate.StateShape;
import dev.weir.engine.runtime.aggregate.TypedAggregation;
import dev.weir.engine.runtime.types.Signature;
import dev.weir.engine.runtime.types.StructuredType;
import dev.weir.engine.runtime.types.Untyped;
import dev.weir.engine.runtime.types.ValueType;
import dev.weir.lang.errors.Suggestions;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.expressions.UserDefinedAggregateFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Reads a class into the definition of a SQL function, by the contract that it follows. */
@SuppressWarnings(
    "deprecation") // Spark deprecates UserDefinedAggregateFunction, and Byzer's scripts extend it.
final class Definitions {
  private Definitions() {}

  static boolean isAggregate(Class<?> type) {
    return UserDefinedAggregateFunction.class.isAssignableFrom(type)
        || Aggregator.class.isAssignableFrom(type);
  }

  static boolean hasScalarMethod(Class<?> type, Wanted wanted) {
    return !isAggregate(type) && !scalarMethods(type, wanted).isEmpty();
  }

  private static List<Method> scalarMethods(Class<?> type, Wanted wanted) {
    return Signatures.callableMethods(type).stream()
        .filter(method -> method.getName().equals(wanted.method()))
        .toList();
  }

  /** The class's own loader must be the thread's, since its code runs here. */
  static FunctionDefinition of(Class<?> type, UserCode code, Wanted wanted) {
    FunctionKind kind = isAggregate(type) ? FunctionKind.UDAF : FunctionKind.UDF;
    if (wanted.kind().orElse(kind) != kind) {
      throw new DefinitionException(
          kind == FunctionKind.UDAF
              ? "%s is an aggregate, so udfType must be \"udaf\"".formatted(EntryClass.nameOf(type))
              : "%s extends neither UserDefinedAggregateFunction nor Aggregator"
                  .formatted(EntryClass.nameOf(type)));
    }
    if (kind == FunctionKind.UDF) {
      return scalar(type, code, wanted);
    }
    Object instance = code.instantiate(type.getName());
    try {
      return instance instanceof UserDefinedAggregateFunction rows
          ? rowAggregate(rows, code)
          : typedAggregate((Aggregator<?, ?, ?>) instance, code);
    } catch (DefinitionException | UnsupportedTypeException refused) {
      throw refused;
    } catch (Exception | LinkageError thrown) {
      throw code.failure(thrown);
    }
  }

  private static FunctionDefinition scalar(Class<?> type, UserCode code, Wanted wanted) {
    List<Signature> overloads =
        scalarMethods(type, wanted).stream()
            .map(method -> Signatures.of(type, method, wanted.resultType()))
            .toList();
    if (overloads.isEmpty()) {
      List<String> methods =
          Signatures.callableMethods(type).stream().map(Method::getName).toList();
      throw new DefinitionException(
          "%s has no public method '%s'%s"
              .formatted(
                  EntryClass.nameOf(type),
                  wanted.method(),
                  Suggestions.didYouMean(wanted.method(), methods)));
    }
    String className = type.getName();
    return call -> {
      Map.Entry<Signature, Call> chosen = call.choose(overloads);
      return chosen
          .getValue()
          .toScalar(
              new ScalarMethod(
                  code, className, chosen.getKey(), chosen.getValue().argumentTypes()));
    };
  }

  private static FunctionDefinition rowAggregate(
      UserDefinedAggregateFunction function, UserCode code) {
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

  private static FunctionDefinition typedAggregate(Aggregator<?, ?, ?> function, UserCode code) {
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
              ? call.asOneStruct(List.of(Rows.structOf(given).fieldNames()))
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
