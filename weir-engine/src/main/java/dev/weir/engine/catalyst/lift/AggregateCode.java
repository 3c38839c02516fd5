package dev.weir.engine.catalyst.lift;

import com.google.common.collect.Lists;
import dev.weir.engine.catalyst.lift.jvm.Conversions;
import dev.weir.engine.catalyst.lift.jvm.Instance;
import dev.weir.engine.catalyst.lift.jvm.Machine;
import dev.weir.engine.catalyst.lift.jvm.Null;
import dev.weir.engine.catalyst.lift.jvm.Route;
import dev.weir.engine.catalyst.lift.jvm.RowMethods;
import dev.weir.engine.catalyst.lift.jvm.Value;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.aggregate.Aggregation;
import dev.weir.engine.runtime.aggregate.FlinkAggregation;
import dev.weir.engine.runtime.aggregate.LiveRow;
import dev.weir.engine.runtime.aggregate.RowAggregation;
import dev.weir.engine.runtime.aggregate.TypedAggregation;
import dev.weir.engine.runtime.aggregate.UserAggregation;
import dev.weir.engine.runtime.types.OptionalType;
import dev.weir.engine.runtime.types.StructuredType;
import dev.weir.engine.runtime.types.Untyped;
import dev.weir.engine.runtime.types.ValueType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.functions.ReduceFunction;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.expressions.UserDefinedAggregateFunction;

/**
 * The methods of a user's aggregate, called on terms as its {@link Accumulator} calls them on
 * values, whichever contract it follows.
 *
 * @param stateType the state's declared class, which tells what a null there stands for
 */
record AggregateCode(
    Machine machine,
    Class<?> stateType,
    Step create,
    Step add,
    Optional<Step> merge,
    Optional<Step> retract,
    Step result) {

  /** Takes a state, and for a merge another, and gives the next state or the result. */
  interface Work {
    Value on(Route route, Value state, Value other);
  }

  /** A method, and the line at which it starts. */
  record Step(String name, int line, Work work) {
    Value run(Route route, Value state, Value other) {
      try {
        return route.complete(on -> work.on(on, state, other));
      } catch (Refusal refusal) {
        throw refusal.at(line);
      }
    }
  }

  static AggregateCode of(Aggregation aggregation, CallArguments arguments) {
    return switch (aggregation) {
      case RowAggregation rows -> new Reader(rows, rows.className(), arguments).onRows(rows);
      case TypedAggregation typed -> new Reader(typed, typed.className(), arguments).typed(typed);
      case FlinkAggregation flink -> {
        Reader reader = new Reader(flink, flink.className(), arguments);
        yield switch (flink.contract()) {
          case TABLE -> reader.ofTableApi(flink);
          case STREAM -> reader.ofDataStream(flink);
          case REDUCE -> reader.ofReduce(flink);
          case TABLE_EMITTING -> throw new Refusal("it emits rows");
        };
      }
      default -> throw new Refusal("it is written in Python");
    };
  }

  private static final class Reader {
    private final UserAggregation aggregation;
    private final CallArguments arguments;
    private final Machine machine;
    private final Class<?> type;
    private final Value function;

    Reader(UserAggregation aggregation, String className, CallArguments arguments) {
      this.aggregation = aggregation;
      this.arguments = arguments;
      this.machine = new Machine(aggregation.code());
      this.type = UserCode.load(className);
      this.function = machine.instanceOf(type, true);
    }

    private static Method method(Class<?> owner, String name) {
      return Stream.of(owner.getMethods())
          .filter(each -> each.getName().equals(name))
          .findFirst()
          .orElseThrow();
    }

    private Value call(Route route, Method method, List<Value> given) {
      return machine.call(
          route, method, Stream.concat(Stream.of(function), given.stream()).toList());
    }

    /** The method gives the next state. */
    private Step giving(Method method, Work passed, Function<List<Value>, List<Value>> order) {
      return step(
          method,
          (route, state, other) ->
              call(route, method, order.apply(List.of(state, passed.on(route, state, other)))));
    }

    private Step step(Method method, Work work) {
      return new Step(method.getName(), machine.lineOf(type, method), work);
    }

    /** The method changes the state that it is given first. */
    private Step changing(Method method, BiFunction<Route, Value, List<Value>> rest) {
      return step(
          method,
          (route, state, other) -> {
            call(
                route,
                method,
                Stream.concat(Stream.of(state), rest.apply(route, other).stream()).toList());
            return state;
          });
    }

    private Step creating(Method method) {
      return step(method, (route, state, other) -> call(route, method, List.of()));
    }

    private Step finishing(Method method, ValueType declared) {
      return step(
          method,
          (route, state, other) -> toSql(route, call(route, method, List.of(state)), declared));
    }

    private Value toSql(Route route, Value result, ValueType declared) {
      return new Value.Plain(Conversions.toSql(route, result, declared, aggregation.resultType()));
    }

    private static Step unless(Term skipped, Step step) {
      return new Step(
          step.name,
          step.line,
          (route, state, other) ->
              route.branch(skipped, on -> state, on -> step.work.on(on, state, other)));
    }

    @SuppressWarnings("deprecation") // See RowAggregation.
    AggregateCode onRows(RowAggregation rows) {
      Class<?> base = UserDefinedAggregateFunction.class;
      Step initialize = changing(method(base, "initialize"), (route, other) -> List.of());
      List<ValueType> parameters = RowAggregation.parametersOf(rows.input());
      BiFunction<Route, Value, List<Value>> input =
          (route, other) -> {
            Instance row = RowMethods.newRow(route, rows.input());
            for (int index = 0; index < parameters.size(); index++) {
              route.write(
                  row,
                  index,
                  arguments.toJvm(machine, route, index, parameters.get(index), Object.class));
            }
            return List.of(row);
          };
      return new AggregateCode(
          machine,
          LiveRow.class,
          new Step(
              initialize.name,
              initialize.line,
              (route, state, other) ->
                  initialize.work.on(route, RowMethods.newRow(route, rows.buffer()), other)),
          changing(method(base, "update"), input),
          Optional.of(changing(method(base, "merge"), (route, other) -> List.of(other))),
          Optional.empty(),
          finishing(method(base, "evaluate"), Untyped.ANY));
    }

    AggregateCode typed(TypedAggregation typed) {
      Work input =
          (route, state, other) ->
              typed.spread()
                  ? built(route, (StructuredType) typed.input())
                  : arguments.toJvm(machine, route, 0, typed.input(), Object.class);
      return new AggregateCode(
          machine,
          stateTypeIn("finish"),
          creating(method(Aggregator.class, "zero")),
          unless(
              arguments.areSkipped(typed.parameters()),
              giving(method(Aggregator.class, "reduce"), input, same -> same)),
          Optional.of(
              giving(
                  method(Aggregator.class, "merge"), (route, state, other) -> other, same -> same)),
          Optional.empty(),
          finishing(method(Aggregator.class, "finish"), new OptionalType(Untyped.ANY, true)));
    }

    /** Makes an input from its fields, as {@link StructuredType#builder} does. */
    private Value built(Route route, StructuredType input) {
      Class<?> inputType = UserCode.load(input.className());
      List<Field> fields = new ArrayList<>();
      List<Value> values = new ArrayList<>();
      for (StructuredType.Member member : input.members()) {
        Field field = FieldUtils.getField(inputType, member.name(), true);
        values.add(arguments.toJvm(machine, route, fields.size(), member.type(), field.getType()));
        fields.add(field);
      }
      int taken = input.constructorArity();
      Instance made =
          machine.construct(
              route,
              inputType,
              Lists.transform(fields.subList(0, taken), Field::getType),
              values.subList(0, taken));
      IntStream.range(taken, fields.size())
          .forEach(index -> route.write(made, fields.get(index), values.get(index)));
      return made;
    }

    private Class<?> stateTypeIn(String name) {
      return Stream.of(type.getMethods())
          .filter(each ->
              each.getName().equals(name) && !each.isBridge() && each.getParameterCount() > 0)
          .<Class<?>>map(each -> each.getParameterTypes()[0])
          .findFirst()
          .orElse(Object.class);
    }

    AggregateCode ofTableApi(FlinkAggregation flink) {
      Class<?> base = org.apache.flink.table.functions.AggregateFunction.class;
      Function<Method, Step> taking =
          method ->
              unless(
                  arguments.areSkipped(flink.add().parameterTypes()),
                  changing(method, (route, other) -> arguments.toJvm(machine, route, flink.add())));
      BiFunction<Route, Value, List<Value>> others =
          (route, other) -> {
            Instance list = new Instance(List.class, 1);
            route.write(list, 0, other);
            return List.of(list);
          };
      return new AggregateCode(
          machine,
          Object.class,
          creating(method(base, "createAccumulator")),
          taking.apply(flink.accumulateIn(type)),
          flink.canMerge()
              ? Optional.of(changing(FlinkAggregation.mergeIn(type), others))
              : Optional.empty(),
          flink.canRetract() ? Optional.of(taking.apply(flink.retractIn(type))) : Optional.empty(),
          finishing(method(base, "getValue"), flink.result()));
    }

    /** Its merge is called only where sessions meet, and there nothing is lifted. */
    AggregateCode ofDataStream(FlinkAggregation flink) {
      Class<?> base = AggregateFunction.class;
      return new AggregateCode(
          machine,
          stateTypeIn("getResult"),
          creating(method(base, "createAccumulator")),
          unless(arguments.isNull(0), giving(method(base, "add"), element(flink), Lists::reverse)),
          Optional.empty(),
          Optional.empty(),
          finishing(method(base, "getResult"), flink.result()));
    }

    private Work element(FlinkAggregation flink) {
      return (route, state, other) -> arguments.toJvm(machine, route, flink.add()).get(0);
    }

    AggregateCode ofReduce(FlinkAggregation flink) {
      Method reduce = method(ReduceFunction.class, "reduce");
      Work element = element(flink);
      Step later = giving(reduce, element, same -> same);
      Work add =
          (route, state, other) ->
              route.branch(
                  state.test(Null.VALUE::equals),
                  on -> element.on(on, state, other),
                  on -> later.work.on(on, state, other));
      return new AggregateCode(
          machine,
          stateTypeIn("reduce"),
          step(reduce, (route, state, other) -> Null.VALUE),
          unless(arguments.isNull(0), step(reduce, add)),
          Optional.empty(),
          Optional.empty(),
          step(reduce, (route, state, other) -> toSql(route, state, flink.result())));
    }
  }
}
