package dev.weir.engine.runtime.stream;

import dev.weir.engine.runtime.aggregate.Groups;
import dev.weir.engine.runtime.aggregate.StateType;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Follows the join of a changing result to a table, and remembers what each row was joined to, so
 * that its retraction repeats that though the table has changed.
 *
 * <p>Its keys are the stream's columns. Then come the change's symbol and number, and the table's
 * row or null. Its output has the keys, the table's row, and the symbol and number.
 */
public record LookupOperator(List<DataType> keyTypes, StructType match, Expiry expiry)
    implements Operator, StateType {
  @Override
  public List<StateType> stateTypes() {
    return List.of(this);
  }

  @Override
  public List<DataType> cells() {
    return List.of(LIVE_OBJECT);
  }

  /** Equal rows of the stream share a key, so there is a list of matches for each. */
  @Override
  public StructType storedType() {
    return new StructType()
        .add("matches", DataTypes.createArrayType(DataTypes.createArrayType(match)));
  }

  @Override
  public int inputWidth() {
    return keyTypes.size() + 3;
  }

  @Override
  public Optional<Lateness> lateness() {
    return Optional.empty();
  }

  @Override
  public Pass open(Groups groups, Batch batch) {
    return new LookupPass(this, groups.states()[0], batch);
  }

  @Override
  public String toString() {
    return "lookup";
  }
}
