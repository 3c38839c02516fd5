package dev.weir.engine.runtime.python;

import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.aggregate.Accumulator;
import dev.weir.engine.runtime.aggregate.UserAggregation;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** An aggregate written in Python, whose state is its pickled buffer. */
public record PythonAggregation(BoundPython function, boolean canMerge) implements UserAggregation {
  @Override
  public UserCode code() {
    return function.code();
  }

  @Override
  public DataType resultType() {
    return function.resultType();
  }

  @Override
  public List<DataType> cells() {
    return List.of(LIVE_OBJECT);
  }

  @Override
  public StructType storedType() {
    return new StructType().add("buffer", DataTypes.BinaryType);
  }

  @Override
  public Accumulator open(int firstArgument) {
    return new PythonAccumulator(function, firstArgument);
  }
}
