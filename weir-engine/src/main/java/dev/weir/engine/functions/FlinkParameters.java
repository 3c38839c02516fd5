package dev.weir.engine.functions;

import dev.weir.engine.catalyst.calls.NamedArguments;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.annotation.ArgumentHint;
import org.apache.flink.table.functions.ImperativeAggregateFunction;
import org.apache.flink.table.functions.UserDefinedFunction;

/** Reads the names that {@code @ArgumentHint} gives to a function's parameters. */
final class FlinkParameters {
  private FlinkParameters() {}

  /** Returns none unless the function has a single form, whose parameters all have hints. */
  static List<NamedArguments.Parameter> of(Class<?> type, Wanted wanted) {
    boolean aggregates = ImperativeAggregateFunction.class.isAssignableFrom(type);
    List<Method> methods =
        Definitions.methods(type, aggregates ? "accumulate" : wanted.methodName().orElse("eval"));
    if (!UserDefinedFunction.class.isAssignableFrom(type) || methods.size() != 1) {
      return List.of();
    }
    Method method = methods.get(0);
    if (method.isVarArgs() || FlinkHints.of(type, method).size() > 1) {
      return List.of();
    }
    int skipped = aggregates ? 1 : 0;
    List<ArgumentHint> hints =
        FlinkHints.functionHints(type, method).stream()
            .map(hint -> List.of(hint.arguments()))
            .filter(arguments -> !arguments.isEmpty())
            .findFirst()
            .orElseGet(() ->
                Stream.of(method.getParameters())
                    .skip(skipped)
                    .map(parameter -> parameter.getAnnotation(ArgumentHint.class))
                    .filter(Objects::nonNull)
                    .toList());
    if (hints.size() != method.getParameterCount() - skipped) {
      return List.of();
    }
    return IntStream.range(0, hints.size())
        .mapToObj(index -> {
          ArgumentHint hint = hints.get(index);
          String name =
              hint.name().isEmpty()
                  ? method.getParameters()[skipped + index].getName()
                  : hint.name();
          return new NamedArguments.Parameter(name, hint.isOptional());
        })
        .toList();
  }
}
