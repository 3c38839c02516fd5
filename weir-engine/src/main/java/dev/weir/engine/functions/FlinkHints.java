package dev.weir.engine.functions;

import dev.weir.engine.functions.signature.FlinkTypes;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.table.annotation.ArgumentHint;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.annotation.FunctionHint;
import org.apache.spark.sql.types.DataType;

/**
 * The types that Flink's annotations state for one form of a method. A part that they leave out is
 * empty.
 */
record FlinkHints(List<Optional<DataType>> inputs, Optional<DataType> output) {
  /** Returns one entry for each {@code @FunctionHint} with inputs, or else just one. */
  static List<FlinkHints> of(Class<?> type, Method method) {
    List<FunctionHint> all = functionHints(type, method);
    Optional<DataType> shared =
        FlinkTypes.of(method.getAnnotation(DataTypeHint.class))
            .or(() ->
                all.stream()
                    .filter(hint -> inputsOf(hint).isEmpty())
                    .flatMap(hint -> FlinkTypes.of(hint.output()).stream())
                    .findFirst())
            .or(() -> FlinkTypes.of(type.getAnnotation(DataTypeHint.class)));
    List<FlinkHints> forms =
        all.stream()
            .filter(hint -> !inputsOf(hint).isEmpty())
            .map(hint ->
                new FlinkHints(inputsOf(hint), FlinkTypes.of(hint.output()).or(() -> shared)))
            .toList();
    return forms.isEmpty() ? List.of(new FlinkHints(List.of(), shared)) : forms;
  }

  static List<FunctionHint> functionHints(Class<?> type, Method method) {
    return Stream.concat(
            Stream.of(method.getAnnotationsByType(FunctionHint.class)),
            Stream.of(type.getAnnotationsByType(FunctionHint.class)))
        .toList();
  }

  private static List<Optional<DataType>> inputsOf(FunctionHint hint) {
    List<Optional<DataType>> inputs =
        Stream.concat(Stream.of(hint.input()), Stream.of(hint.arguments()).map(ArgumentHint::type))
            .map(FlinkTypes::of)
            .toList();
    return inputs.stream().allMatch(Optional::isEmpty) ? List.of() : inputs;
  }
}
