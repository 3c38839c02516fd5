package dev.weir.engine.functions;

import dev.weir.engine.catalyst.calls.Call;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.functions.signature.Signatures;
import dev.weir.engine.functions.signature.States;
import dev.weir.engine.runtime.FastPaths;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.aggregate.FlinkAggregation;
import dev.weir.engine.runtime.aggregate.StateCodec;
import dev.weir.engine.runtime.aggregate.StateShape;
import dev.weir.engine.runtime.types.SequenceType;
import dev.weir.engine.runtime.types.Signature;
import dev.weir.engine.runtime.types.ValueType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.api.common.functions.ReduceFunction;
import org.apache.flink.table.functions.ImperativeAggregateFunction;
import org.apache.flink.table.functions.TableAggregateFunction;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Reads Flink's aggregates: the Table API's two kinds, and DataStream's. */
final class FlinkAggregates {
  /** One way to call the function, with what it then gives. */
  private record Form(Signature add, ValueType result, boolean retracts) {}

  private FlinkAggregates() {}

  @SuppressWarnings("deprecation") // Older classes state their types with getResultType.
  static FunctionDefinition ofTableApi(Object instance, UserCode code, Wanted wanted) {
    ImperativeAggregateFunction<?, ?> function = (ImperativeAggregateFunction<?, ?>) instance;
    Class<?> type = function.getClass();
    boolean emits = function instanceof TableAggregateFunction;
    if (emits) {
      Definitions.requiredMethods(type, "emitValue");
    }
    Supplier<Optional<DataType>> stated =
        () ->
            wanted.resultType().or(() -> FlinkFunctions.legacy(function, function::getResultType));
    List<Form> forms = new ArrayList<>();
    for (Method accumulate : Definitions.requiredMethods(type, "accumulate")) {
      for (FlinkHints hints : FlinkHints.of(type, accumulate)) {
        ValueType result =
            Signatures.resultArgument(
                type, ImperativeAggregateFunction.class, 0, hints.output(), stated);
        forms.add(
            new Form(
                Signatures.of(type, accumulate, 1, hints.inputs(), result),
                emits ? new SequenceType(List.class.getName(), result) : result,
                Definitions.methods(type, "retract").stream()
                    .anyMatch(retract ->
                        Arrays.equals(
                            retract.getParameterTypes(), accumulate.getParameterTypes()))));
      }
    }
    Object sample = function.createAccumulator();
    boolean merges =
        Definitions.methods(type, "merge").stream()
            .anyMatch(merge ->
                merge.getParameterCount() == 2
                    && merge.getParameterTypes()[1].isAssignableFrom(List.class));
    return definition(
        type,
        code,
        emits ? FlinkAggregation.Contract.TABLE_EMITTING : FlinkAggregation.Contract.TABLE,
        forms,
        sample,
        States.codec(type, ImperativeAggregateFunction.class, 1, sample),
        merges);
  }

  /**
   * Its {@code merge} is often a stub, since Flink calls it only for sessions, so it is never used
   * here.
   */
  static FunctionDefinition ofDataStream(Object instance, UserCode code, Wanted wanted) {
    Class<?> type = instance.getClass();
    Class<?> base = org.apache.flink.api.common.functions.AggregateFunction.class;
    Object sample =
        ((org.apache.flink.api.common.functions.AggregateFunction<?, ?, ?>) instance)
            .createAccumulator();
    Form form =
        ofOneValue(
            Signatures.typeArgument(type, base, 0),
            Signatures.resultArgument(type, base, 2, Optional.empty(), wanted::resultType));
    return definition(
        type,
        code,
        FlinkAggregation.Contract.STREAM,
        List.of(form),
        sample,
        States.codec(type, base, 1, sample),
        false);
  }

  static FunctionDefinition ofReduce(Object instance, UserCode code, Wanted wanted) {
    Class<?> type = instance.getClass();
    ValueType value =
        Signatures.resultArgument(
            type, ReduceFunction.class, 0, Optional.empty(), wanted::resultType);
    return definition(
        type,
        code,
        FlinkAggregation.Contract.REDUCE,
        List.of(ofOneValue(value, value)),
        null,
        States.codec(type, ReduceFunction.class, 0, null),
        false);
  }

  private static Form ofOneValue(ValueType input, ValueType result) {
    String erased = Object.class.getName();
    return new Form(
        new Signature(
            "add",
            List.of(new Signature.Slot(input, erased)),
            new Signature.Slot(result, erased),
            false),
        result,
        false);
  }

  private static FunctionDefinition definition(
      Class<?> type,
      UserCode code,
      FlinkAggregation.Contract contract,
      List<Form> forms,
      @Nullable Object sample,
      StateCodec codec,
      boolean merges) {
    String className = type.getName();
    StateShape shape = sample == null ? StateShape.LIVE : StateShape.of(sample.getClass());
    List<Signature> overloads = forms.stream().map(Form::add).toList();
    return call -> {
      Map.Entry<Signature, Call> chosen = call.choose(overloads);
      Form form = forms.get(overloads.indexOf(chosen.getKey()));
      return chosen
          .getValue()
          .toAggregate(
              new FlinkAggregation(
                  code,
                  className,
                  contract,
                  chosen.getKey(),
                  chosen.getValue().argumentTypes(),
                  FastPaths.areOn() ? shape : StateShape.LIVE,
                  codec,
                  form.result(),
                  merges,
                  form.retracts(),
                  null));
    };
  }
}
