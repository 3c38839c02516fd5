package dev.weir.engine.catalyst.calls;

import static dev.weir.engine.runtime.Scala.list;

import com.google.common.base.Suppliers;
import dev.weir.engine.catalyst.nodes.Elements;
import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.UserCodeException;
import dev.weir.engine.runtime.aggregate.Accumulator;
import dev.weir.engine.runtime.aggregate.Aggregation;
import dev.weir.engine.runtime.aggregate.CountedInputs;
import dev.weir.engine.runtime.aggregate.StateRow;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * The plain form of a user's aggregate, which any of Spark's operators can run. It serves windows,
 * and is what the fast operator is tested against.
 */
public final class AggregateCall extends TypedImperativeAggregate<StateRow>
    implements Serializable, Elements {
  private final Aggregation aggregation;
  private final Seq<Expression> arguments;
  private final int bufferOffset;
  private final int inputOffset;
  private transient @Nullable Opened opened;

  private record Opened(
      Accumulator accumulator,
      StateRow.Layout layout,
      Supplier<UnsafeProjection> arguments,
      UnsafeProjection stored,
      int width) {}

  public AggregateCall(
      Aggregation aggregation, Seq<Expression> arguments, int bufferOffset, int inputOffset) {
    this.aggregation = aggregation;
    this.arguments = arguments;
    this.bufferOffset = bufferOffset;
    this.inputOffset = inputOffset;
  }

  public Aggregation aggregation() {
    return aggregation;
  }

  private Opened opened() {
    if (opened == null) {
      Aggregation merging =
          CountedInputs.ableToMerge(
              aggregation, list(arguments).stream().map(Expression::dataType).toList());
      List<DataType> stored = Rows.typesOf(merging.storedType());
      opened =
          new Opened(
              merging.open(0),
              new StateRow.Layout(merging.cells()),
              // After a shuffle the arguments are not bound, and not needed.
              Suppliers.memoize(() -> UnsafeProjection.create(arguments)),
              Rows.projection(stored, 0),
              stored.size());
    }
    return opened;
  }

  @Override
  public StateRow createAggregationBuffer() {
    StateRow state = new StateRow(opened().layout);
    opened().accumulator.create(state);
    return state;
  }

  @Override
  public StateRow update(StateRow state, InternalRow input) {
    opened().accumulator.add(state, opened().arguments.get().apply(input));
    return state;
  }

  @Override
  public StateRow merge(StateRow state, StateRow other) {
    opened().accumulator.merge(state, opened().stored.apply(opened().accumulator.store(other)));
    return state;
  }

  @Override
  public @Nullable Object eval(StateRow state) {
    return opened().accumulator.result(state);
  }

  @Override
  public byte[] serialize(StateRow state) {
    return opened().stored.apply(opened().accumulator.store(state)).copy().getBytes();
  }

  @Override
  public StateRow deserialize(byte[] bytes) {
    UnsafeRow stored = new UnsafeRow(opened().width);
    stored.pointTo(bytes, bytes.length);
    StateRow state = new StateRow(opened().layout);
    opened().accumulator.restore(state, stored);
    return state;
  }

  @Override
  public int mutableAggBufferOffset() {
    return bufferOffset;
  }

  @Override
  public int inputAggBufferOffset() {
    return inputOffset;
  }

  @Override
  public ImperativeAggregate withNewMutableAggBufferOffset(int offset) {
    return new AggregateCall(aggregation, arguments, offset, inputOffset);
  }

  @Override
  public ImperativeAggregate withNewInputAggBufferOffset(int offset) {
    return new AggregateCall(aggregation, arguments, bufferOffset, offset);
  }

  @Override
  public Seq<Expression> children() {
    return arguments;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new AggregateCall(aggregation, children, bufferOffset, inputOffset);
  }

  /**
   * Spark needs the result for no rows where it turns a subquery into a join. A function may have
   * none.
   */
  @Override
  public scala.Option<Literal> defaultResult() {
    try {
      return scala.Option.apply(eval(createAggregationBuffer()))
          .map(value -> new Literal(InternalRow.copyValue(value), dataType()));
    } catch (UserCodeException noResult) {
      return scala.Option.empty();
    }
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public DataType dataType() {
    return aggregation.resultType();
  }

  @Override
  public String prettyName() {
    return aggregation.name();
  }

  @Override
  public scala.collection.Iterator<Object> stringArgs() {
    return Scala.<Object>seq(list(arguments)).iterator();
  }

  @Override
  public List<Object> elements() {
    return List.of(aggregation, arguments, bufferOffset, inputOffset);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AggregateCall call && elements().equals(call.elements());
  }

  @Override
  public int hashCode() {
    return Objects.hash(aggregation.name(), arguments);
  }
}
