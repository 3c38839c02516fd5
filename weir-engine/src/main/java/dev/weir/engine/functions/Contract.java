package dev.weir.engine.functions;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.runtime.UserCode;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.functions.ReduceFunction;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.TableAggregateFunction;
import org.apache.flink.table.functions.TableFunction;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.expressions.UserDefinedAggregateFunction;

/** A base class that makes a user's class a function, and the way to read such a class. */
record Contract(Class<?> base, FunctionKind kind, Reader reader) {
  /** Reads an instance, made on the driver for this purpose alone. */
  @FunctionalInterface
  interface Reader {
    FunctionDefinition read(Object function, UserCode code, Wanted wanted) throws Exception;
  }

  @SuppressWarnings(
      "deprecation") // Spark deprecates UserDefinedAggregateFunction, and Byzer's scripts extend
  // it.
  private static final List<Contract> ALL =
      List.of(
          new Contract(
              UserDefinedAggregateFunction.class,
              FunctionKind.UDAF,
              (function, code, wanted) ->
                  SparkFunctions.rowAggregate((UserDefinedAggregateFunction) function, code)),
          new Contract(
              Aggregator.class,
              FunctionKind.UDAF,
              (function, code, wanted) ->
                  SparkFunctions.typedAggregate((Aggregator<?, ?, ?>) function, code)),
          new Contract(ScalarFunction.class, FunctionKind.UDF, FlinkFunctions::scalar),
          new Contract(TableFunction.class, FunctionKind.UDTF, FlinkFunctions::table),
          new Contract(
              org.apache.flink.table.functions.AggregateFunction.class,
              FunctionKind.UDAF,
              FlinkAggregates::ofTableApi),
          new Contract(
              TableAggregateFunction.class, FunctionKind.UDTAF, FlinkAggregates::ofTableApi),
          new Contract(
              org.apache.flink.api.common.functions.AggregateFunction.class,
              FunctionKind.UDAF,
              FlinkAggregates::ofDataStream),
          new Contract(ReduceFunction.class, FunctionKind.UDAF, FlinkAggregates::ofReduce));

  /** Returns empty for a plain class, whose public methods are scalar functions. */
  static Optional<Contract> of(Class<?> type) {
    return ALL.stream().filter(contract -> contract.base.isAssignableFrom(type)).findFirst();
  }

  static String basesOf(FunctionKind kind) {
    return ALL.stream()
        .filter(contract -> contract.kind == kind)
        .map(contract -> contract.base.getSimpleName())
        .distinct()
        .collect(joining(" or "));
  }
}
