package dev.weir.engine.runtime.aggregate;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.base.Suppliers;
import dev.weir.engine.runtime.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Adapts one of Spark's own aggregates, whose arguments are bound to ordinals from zero. */
public record BuiltInAggregation(AggregateFunction function) implements Aggregation {
  @Override
  public String name() {
    return function.prettyName();
  }

  @Override
  public List<DataType> cells() {
    return Stream.of(storedType().fields()).map(StructField::dataType).toList();
  }

  @Override
  public StructType storedType() {
    return function.aggBufferSchema().asNullable();
  }

  @Override
  public DataType resultType() {
    return function.dataType();
  }

  @Override
  public Accumulator open(int firstArgument) {
    if (function instanceof DeclarativeAggregate declarative) {
      return new Declarative(declarative, () -> updates(firstArgument), cells());
    }
    ImperativeAggregate shifted = (ImperativeAggregate) shift(function, firstArgument);
    return new Imperative(
        shifted.withNewMutableAggBufferOffset(0).withNewInputAggBufferOffset(0), cells());
  }

  /** Returns the next value of each cell, over a row of the cells followed by the input. */
  public List<Expression> updates(int firstArgument) {
    DeclarativeAggregate declarative = (DeclarativeAggregate) function;
    int shift = cells().size() + firstArgument;
    return Rows.bind(
        list(declarative.updateExpressions()).stream().map(update -> shift(update, shift)).toList(),
        list(function.aggBufferAttributes()));
  }

  private static Expression shift(Expression expression, int by) {
    return expression.transformUp(
        partial(part ->
            part instanceof BoundReference bound
                ? new BoundReference(bound.ordinal() + by, bound.dataType(), bound.nullable())
                : part));
  }

  private static void copy(InternalRow from, StateRow to, List<DataType> cells) {
    for (int cell = 0; cell < cells.size(); cell++) {
      to.update(
          cell,
          from.isNullAt(cell) ? null : InternalRow.copyValue(from.get(cell, cells.get(cell))));
    }
  }

  private static final class Declarative implements Accumulator {
    private final Supplier<MutableProjection> create;
    private final Supplier<MutableProjection> add;
    private final Supplier<MutableProjection> merge;
    private final Supplier<MutableProjection> result;
    private final DataType resultType;
    private final List<DataType> cells;
    private final JoinedRow joined = new JoinedRow();

    Declarative(
        DeclarativeAggregate function, Supplier<List<Expression>> updates, List<DataType> cells) {
      List<Attribute> both = new ArrayList<>(list(function.aggBufferAttributes()));
      both.addAll(list(function.inputAggBufferAttributes()));
      this.create = whenNeeded(() -> list(function.initialValues()));
      this.add = whenNeeded(updates);
      this.merge = whenNeeded(() -> Rows.bind(list(function.mergeExpressions()), both));
      this.result = whenNeeded(() -> Rows.bind(List.of(function.evaluateExpression()), both));
      this.resultType = function.dataType();
      this.cells = cells;
    }

    /** A stream's task may have a few rows, or none, and each projection takes a while to make. */
    private static Supplier<MutableProjection> whenNeeded(Supplier<List<Expression>> values) {
      return Suppliers.memoize(() -> MutableProjection.create(seq(values.get())));
    }

    @Override
    public void create(StateRow state) {
      create.get().target(state).apply(InternalRow.empty());
    }

    @Override
    public void add(StateRow state, InternalRow input) {
      add.get().target(state).apply(joined.apply(state, input));
    }

    @Override
    public void merge(StateRow state, InternalRow stored) {
      merge.get().target(state).apply(joined.apply(state, stored));
    }

    @Override
    public InternalRow store(StateRow state) {
      return state;
    }

    @Override
    public void restore(StateRow state, InternalRow stored) {
      copy(stored, state, cells);
    }

    @Override
    public @Nullable Object result(StateRow state) {
      return result.get().apply(state).get(0, resultType);
    }
  }

  private record Imperative(ImperativeAggregate function, List<DataType> cells)
      implements Accumulator {
    @Override
    public void create(StateRow state) {
      function.initialize(state);
    }

    @Override
    public void add(StateRow state, InternalRow input) {
      function.update(state, input);
    }

    @Override
    public void merge(StateRow state, InternalRow stored) {
      function.merge(state, stored);
    }

    @Override
    public InternalRow store(StateRow state) {
      if (function instanceof TypedImperativeAggregate<?> typed) {
        InternalRow stored = new GenericInternalRow(new Object[] {state.object(0)});
        typed.serializeAggregateBufferInPlace(stored);
        return stored;
      }
      return state;
    }

    @Override
    public void restore(StateRow state, InternalRow stored) {
      if (function instanceof TypedImperativeAggregate<?> typed) {
        state.setObject(0, typed.deserialize(stored.getBinary(0)));
      } else {
        copy(stored, state, cells);
      }
    }

    @Override
    public @Nullable Object result(StateRow state) {
      return function.eval(state);
    }
  }
}
