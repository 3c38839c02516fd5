package dev.weir.engine.runtime.stream;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.aggregate.Groups;
import dev.weir.engine.runtime.aggregate.Phase;
import dev.weir.engine.runtime.aggregate.StateType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * A grouping by session. A key's state is its open sessions. A row's start and end follow its keys,
 * and so do a session's in the output.
 */
public record SessionOperator(
    List<DataType> keyTypes, List<Phase.Call> calls, int inputWidth, Lateness windows)
    implements Operator, StateType {
  @Override
  public List<StateType> stateTypes() {
    return List.of(this);
  }

  @Override
  public List<DataType> cells() {
    return List.of(LIVE_OBJECT);
  }

  @Override
  public StructType storedType() {
    List<DataType> session = new ArrayList<>(List.of(DataTypes.LongType, DataTypes.LongType));
    calls.forEach(call -> session.add(call.aggregation().storedType()));
    return new StructType().add("sessions", DataTypes.createArrayType(Rows.structOf(session)));
  }

  @Override
  public Optional<Lateness> lateness() {
    return Optional.of(windows);
  }

  @Override
  public Expiry expiry() {
    return Expiry.WATERMARK;
  }

  @Override
  public Pass open(Groups groups, Batch batch) {
    return new SessionPass(this, groups.states()[0], batch);
  }

  @Override
  public String toString() {
    return calls.stream()
        .map(call -> call.aggregation().name())
        .collect(joining(", ", "sessions [", "]"));
  }
}
