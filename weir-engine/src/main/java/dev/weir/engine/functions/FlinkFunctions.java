package dev.weir.engine.functions;

import dev.weir.engine.catalyst.calls.Call;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.functions.signature.FlinkTypes;
import dev.weir.engine.functions.signature.Signatures;
import dev.weir.engine.runtime.BoundMethod;
import dev.weir.engine.runtime.TableMethod;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.types.Signature;
import dev.weir.engine.runtime.types.ValueType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.TableFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Reads Flink's scalar and table functions. */
@SuppressWarnings("deprecation") // Older classes state their types with getResultType.
final class FlinkFunctions {
  private FlinkFunctions() {}

  static FunctionDefinition scalar(Object function, UserCode code, Wanted wanted) {
    Class<?> type = function.getClass();
    List<Signature> overloads = new ArrayList<>();
    for (Method method : Definitions.requiredMethods(type, wanted.methodName().orElse("eval"))) {
      for (FlinkHints hints : FlinkHints.of(type, method)) {
        Supplier<Optional<DataType>> stated =
            () ->
                wanted
                    .resultType()
                    .or(() ->
                        legacy(
                            function,
                            () ->
                                ((ScalarFunction) function)
                                    .getResultType(method.getParameterTypes())));
        overloads.add(
            Signatures.of(
                type,
                method,
                0,
                hints.inputs(),
                Signatures.resultOf(type, method, hints.output(), stated)));
      }
    }
    return Definitions.scalar(type, withTraits(code, function), overloads);
  }

  static FunctionDefinition table(Object function, UserCode code, Wanted wanted) {
    Class<?> type = function.getClass();
    String className = type.getName();
    Supplier<Optional<DataType>> stated =
        () ->
            wanted
                .resultType()
                .or(() -> legacy(function, ((TableFunction<?>) function)::getResultType));
    List<Signature> overloads = new ArrayList<>();
    for (Method method : Definitions.requiredMethods(type, "eval")) {
      for (FlinkHints hints : FlinkHints.of(type, method)) {
        ValueType row =
            Signatures.resultArgument(type, TableFunction.class, 0, hints.output(), stated);
        overloads.add(Signatures.of(type, method, 0, hints.inputs(), row));
      }
    }
    UserCode described = withTraits(code, function);
    return new FunctionDefinition() {
      @Override
      public Call.Resolved resolve(Call call) {
        Map.Entry<Signature, Call> chosen = call.choose(overloads);
        return chosen
            .getValue()
            .toTable(
                new TableMethod(
                    new BoundMethod(
                        described, className, chosen.getKey(), chosen.getValue().argumentTypes())));
      }

      @Override
      public boolean givesRows() {
        return true;
      }
    };
  }

  /** Returns the type that the class states in the old way, if it overrides that method. */
  static Optional<DataType> legacy(
      Object function, Supplier<@Nullable TypeInformation<?>> resultType) {
    return overrides(function.getClass(), "getResultType")
        ? Optional.ofNullable(resultType.get()).map(FlinkTypes::of)
        : Optional.empty();
  }

  /**
   * Its types would replace those of the signatures, and working them out takes Flink's planner.
   */
  static void refuseOwnTypeInference(Class<?> type) {
    if (UserDefinedFunction.class.isAssignableFrom(type) && overrides(type, "getTypeInference")) {
      throw new DefinitionException(
          "%s overrides getTypeInference, which Weir cannot follow; remove it, and state any type that the signatures do not tell with @DataTypeHint or @FunctionHint"
              .formatted(EntryClass.nameOf(type)));
    }
  }

  private static boolean overrides(Class<?> type, String method) {
    return !Definitions.methods(type, method).stream().allMatch(FlinkFunctions::isFlinks);
  }

  private static boolean isFlinks(Method method) {
    return method.getDeclaringClass().getName().startsWith("org.apache.flink.table.functions.");
  }

  /** Tells whether the class has something to do when its task ends. */
  static boolean closes(Class<?> type) {
    return UserDefinedFunction.class.isAssignableFrom(type) && overrides(type, "close");
  }

  private static UserCode withTraits(UserCode code, Object function) {
    return code.withDeterminism(((UserDefinedFunction) function).isDeterministic());
  }
}
