package dev.weir.engine.runtime.aggregate;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ObjectArrays;
import dev.weir.engine.runtime.ConversionException;
import dev.weir.engine.runtime.EachCollected;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.lift.DerivedMerge;
import dev.weir.engine.runtime.types.Arguments;
import dev.weir.engine.runtime.types.Converter;
import dev.weir.engine.runtime.types.Signature;
import dev.weir.engine.runtime.types.ValueType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.ReduceFunction;
import org.apache.flink.table.functions.ImperativeAggregateFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Adapts Flink's four kinds of aggregate.
 *
 * @param add the overload that takes a call's arguments, without its accumulator
 * @param derivedMerge stands in for a merge that the class lacks
 */
public record FlinkAggregation(
    UserCode code,
    String className,
    Contract contract,
    Signature add,
    List<DataType> argumentTypes,
    StateShape shape,
    StateCodec codec,
    ValueType result,
    boolean canMerge,
    boolean canRetract,
    @Nullable DerivedMerge derivedMerge)
    implements UserAggregation {

  /** Which of Flink's types the class extends. */
  public enum Contract {
    /** The Table API's {@code AggregateFunction}. */
    TABLE,
    /** Its {@code TableAggregateFunction}, whose result is the array of what it emits. */
    TABLE_EMITTING,
    /** DataStream's {@code AggregateFunction}. */
    STREAM,
    /** DataStream's {@code ReduceFunction}, whose state is null until the first value. */
    REDUCE;

    public boolean changesInPlace() {
      return this == TABLE || this == TABLE_EMITTING;
    }
  }

  @Override
  public List<DataType> cells() {
    return shape.cells();
  }

  @Override
  public StructType storedType() {
    return codec.storedType();
  }

  @Override
  public DataType resultType() {
    return result.sqlType().orElseThrow().asNullable();
  }

  /** DataStream asks every function for a merge, and calls it only for sessions. */
  @Override
  public boolean canMergeSessions() {
    return canMerge || !contract.changesInPlace();
  }

  @Override
  public Instance open(int firstArgument) {
    return new Instance(this, firstArgument);
  }

  public Method accumulateIn(Class<?> type) {
    return overloadIn(type, "accumulate");
  }

  public Method retractIn(Class<?> type) {
    return overloadIn(type, "retract");
  }

  public static Method mergeIn(Class<?> type) {
    return method(type, "merge", found -> found.getParameterCount() == 2);
  }

  public FlinkAggregation mergedBy(DerivedMerge merge) {
    return new FlinkAggregation(
        code,
        className,
        contract,
        add,
        argumentTypes,
        shape,
        codec,
        result,
        true,
        canRetract,
        merge);
  }

  private Method overloadIn(Class<?> type, String name) {
    List<String> taken = add.parameters().stream().map(Signature.Slot::className).toList();
    return method(
        type,
        name,
        found ->
            Stream.of(found.getParameterTypes())
                .skip(1)
                .map(Class::getTypeName)
                .toList()
                .equals(taken));
  }

  /** These methods override nothing, and are found by name. */
  private static Method method(Class<?> type, String name, Predicate<Method> fits) {
    return Stream.of(type.getMethods())
        .filter(found ->
            found.getName().equals(name)
                && !found.isSynthetic()
                && fits.test(found)
                && found.trySetAccessible())
        .findFirst()
        .orElseThrow();
  }

  /** Generated code takes the parts and calls {@code accumulate} itself. */
  public static final class Instance extends UserAccumulator {
    private final Contract contract;
    private final Object function;
    private final int firstArgument;
    private final Arguments arguments;
    private final ObjectCell cell;
    private final StateCodec.Instance codec;
    private final WatchedViews views;
    private final Converter result;
    private final Supplier<Method> accumulate;
    private final Supplier<Method> retract;
    private final Supplier<Method> merge;
    private final DerivedMerge.@Nullable Instance derivedMerge;
    private final UserCode code;
    private final Supplier<Method> emit;

    private Instance(FlinkAggregation aggregation, int firstArgument) {
      super(aggregation.code);
      this.contract = aggregation.contract;
      this.function = aggregation.code.open(aggregation.className);
      this.firstArgument = firstArgument;
      this.arguments = new Arguments(aggregation.add.parameterTypes(), aggregation.argumentTypes);
      this.cell = aggregation.shape.open();
      this.codec = aggregation.codec.open();
      this.views = new WatchedViews(UserCode.load(aggregation.codec.className()));
      this.result = aggregation.result.converter(aggregation.resultType());
      Class<?> type = function.getClass();
      this.accumulate = Suppliers.memoize(() -> aggregation.accumulateIn(type));
      this.code = aggregation.code;
      this.retract = Suppliers.memoize(() -> aggregation.retractIn(type));
      this.merge = Suppliers.memoize(() -> mergeIn(type));
      this.derivedMerge = aggregation.derivedMerge == null ? null : aggregation.derivedMerge.open();
      this.emit =
          Suppliers.memoize(
              () -> method(type, "emitValue", found -> found.getParameterCount() == 2));
    }

    public Object function() {
      return function;
    }

    public Arguments arguments() {
      return arguments;
    }

    public ObjectCell cell() {
      return cell;
    }

    @SuppressWarnings("unchecked")
    private org.apache.flink.api.common.functions.AggregateFunction<
            @Nullable Object, @Nullable Object, @Nullable Object>
        stream() {
      return (org.apache.flink.api.common.functions.AggregateFunction<
              @Nullable Object, @Nullable Object, @Nullable Object>)
          function;
    }

    private @Nullable Object fresh() {
      return switch (contract) {
        case TABLE, TABLE_EMITTING ->
            ((ImperativeAggregateFunction<?, ?>) function).createAccumulator();
        case STREAM -> stream().createAccumulator();
        case REDUCE -> null;
      };
    }

    @Override
    protected void doCreate(StateRow state) {
      cell.set(state, fresh());
    }

    @Override
    @SuppressWarnings("unchecked")
    protected void doAdd(StateRow state, InternalRow row) throws Exception {
      if (arguments.skips(row, firstArgument)) {
        return;
      }
      Object soFar = cell.get(state);
      @Nullable Object[] values = arguments.readAll(row, firstArgument);
      if (contract.changesInPlace()) {
        accumulate.get().invoke(function, ObjectArrays.concat(soFar, values));
        cell.set(state, soFar);
      } else if (values[0] != null) {
        // A DataStream has no null elements, so its functions never expect one.
        Object next =
            contract == Contract.STREAM
                ? stream().add(values[0], soFar)
                : soFar == null
                    ? values[0]
                    : ((ReduceFunction<Object>) function).reduce(soFar, values[0]);
        cell.set(state, next);
      }
    }

    @Override
    public void retract(StateRow state, InternalRow row) {
      try {
        if (!arguments.skips(row, firstArgument)) {
          Object soFar = cell.get(state);
          retract
              .get()
              .invoke(function, ObjectArrays.concat(soFar, arguments.readAll(row, firstArgument)));
          cell.set(state, soFar);
        }
      } catch (ReflectiveOperationException | RuntimeException thrown) {
        throw code.failure(thrown);
      }
    }

    @Override
    @SuppressWarnings("unchecked")
    protected void doMerge(StateRow state, InternalRow stored) throws Exception {
      Object soFar = cell.get(state);
      Object other = codec.restore(stored, fresh());
      if (derivedMerge != null) {
        soFar = derivedMerge.merge(soFar, other);
      } else if (contract.changesInPlace()) {
        merge.get().invoke(function, soFar, Collections.singletonList(other));
      } else if (contract == Contract.STREAM) {
        soFar = stream().merge(soFar, other);
        if (soFar == null) {
          throw new ConversionException("two sessions met, and its merge returned null");
        }
      } else if (other != null) {
        soFar = soFar == null ? other : ((ReduceFunction<Object>) function).reduce(soFar, other);
      }
      cell.set(state, soFar);
    }

    @Override
    public void watch(StateRow state) {
      if (!views.isEmpty()) {
        onAccumulator(
            state,
            accumulator -> {
              views.watch(accumulator);
              return accumulator;
            });
      }
    }

    @Override
    public @Nullable InternalRow storeChanges(StateRow state) {
      return views.isEmpty()
          ? null
          : onAccumulator(
                  state,
                  accumulator ->
                      Optional.ofNullable(views.withChangesOnly(accumulator, codec::store)))
              .orElse(null);
    }

    @Override
    public void restoreChanges(StateRow state, InternalRow changes) {
      cell.set(
          state,
          onAccumulator(
              state,
              earlier -> {
                Object changed = requireNonNull(codec.restore(changes, fresh()));
                views.complete(changed, earlier);
                return changed;
              }));
    }

    private <T> T onAccumulator(StateRow state, WatchedViews.Work<T> work) {
      try {
        return work.on(requireNonNull(cell.get(state)));
      } catch (IllegalAccessException | RuntimeException thrown) {
        throw code.failure(thrown);
      }
    }

    @Override
    protected InternalRow doStore(StateRow state) throws IllegalAccessException {
      return codec.store(cell.get(state));
    }

    @Override
    protected void doRestore(StateRow state, InternalRow stored) throws IllegalAccessException {
      cell.set(state, codec.restore(stored, fresh()));
    }

    @Override
    @SuppressWarnings("unchecked")
    protected @Nullable Object doResult(StateRow state) throws ReflectiveOperationException {
      Object value = cell.get(state);
      return switch (contract) {
        case TABLE ->
            result.toSql(
                ((org.apache.flink.table.functions.AggregateFunction<?, @Nullable Object>) function)
                    .getValue(value));
        case TABLE_EMITTING -> emitted(value);
        case STREAM -> result.toSql(stream().getResult(value));
        case REDUCE -> result.toSql(value);
      };
    }

    private ArrayData emitted(@Nullable Object value) throws ReflectiveOperationException {
      // Each row is converted as it comes, since the function may reuse the object.
      List<@Nullable Object> rows = new ArrayList<>();
      emit.get()
          .invoke(
              function,
              value,
              new EachCollected(row ->
                  rows.add(
                      ((ArrayData) requireNonNull(result.toSql(Collections.singletonList(row))))
                          .array()[0])));
      return new GenericArrayData(rows.toArray());
    }
  }
}
