package dev.weir.engine.runtime.lift;

import dev.weir.engine.runtime.aggregate.Accumulator;
import dev.weir.engine.runtime.aggregate.FlinkAggregation;
import dev.weir.engine.runtime.aggregate.ObjectCell;
import dev.weir.engine.runtime.aggregate.RowAggregation;
import dev.weir.engine.runtime.aggregate.StateRow;
import dev.weir.engine.runtime.aggregate.TypedAggregation;
import dev.weir.engine.runtime.aggregate.UserAggregation;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Runs a lifted aggregate's own code, where its expressions do not hold.
 *
 * @param number which number to give, of a new state that is given one row; or {@link #RESULT}
 */
public record StateProbe(UserAggregation aggregation, StateTree tree, int number, DataType type)
    implements Serializable {
  /** Asks for the result of a state that has the given numbers. */
  public static final int RESULT = -1;

  /** Prepares for one task. */
  public Instance open() {
    return new Instance(this);
  }

  /** The probe for one task. */
  public static final class Instance {
    private final StateProbe probe;
    private final Accumulator accumulator;
    private final StateRow state;
    private final StateTree.Access access;
    private final ObjectCell cell;

    private Instance(StateProbe probe) {
      this.probe = probe;
      this.accumulator = probe.aggregation.open(0);
      this.state = new StateRow(new StateRow.Layout(probe.aggregation.cells()));
      this.access = probe.tree.open();
      this.cell = cellOf(accumulator);
    }

    private static ObjectCell cellOf(Accumulator accumulator) {
      if (accumulator instanceof RowAggregation.Instance rows) {
        return new ObjectCell() {
          @Override
          public Object get(StateRow state) {
            return rows.buffer().over(state);
          }

          @Override
          public void set(StateRow state, @Nullable Object view) {
            // The view has written through to the state.
          }
        };
      }
      return accumulator instanceof TypedAggregation.Instance typed
          ? typed.cell()
          : ((FlinkAggregation.Instance) accumulator).cell();
    }

    public @Nullable Object call(@Nullable Object[] values) {
      accumulator.create(state);
      if (probe.number != RESULT) {
        accumulator.add(state, new GenericInternalRow(values));
        return access.numbersOf(cell.get(state)).get(probe.number);
      }
      try {
        cell.set(state, access.with(cell.get(state), Arrays.asList(values).iterator()));
      } catch (ReflectiveOperationException thrown) {
        throw probe.aggregation.code().failure(thrown);
      }
      return accumulator.result(state);
    }
  }
}
