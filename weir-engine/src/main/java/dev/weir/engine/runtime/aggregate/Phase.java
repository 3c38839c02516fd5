package dev.weir.engine.runtime.aggregate;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a grouped aggregation. Its input rows hold the keys and then each call's inputs, and
 * its output rows the keys and then one column per call.
 *
 * @param mostBytes caps a task's table, however much memory is free
 * @param adder adds rows faster than the calls' own accumulators
 */
public record Phase(
    List<DataType> keyTypes,
    List<Call> calls,
    Output output,
    long mostBytes,
    RowAdder.@Nullable Generated adder)
    implements Serializable {
  /** What a phase gives for each group. */
  public enum Output {
    /** Stored states, possibly several for one key. */
    PARTIAL,
    /** Exactly one stored state. */
    MERGED,
    RESULT
  }

  /** What a call's inputs are. */
  public enum Input {
    ARGUMENTS,
    /** A condition, then arguments that count only where it holds. */
    FILTERED_ARGUMENTS,
    STORED_STATE
  }

  /** One aggregate of the phase, with the ordinal of its first input. */
  public record Call(Aggregation aggregation, Input input, int firstOrdinal)
      implements Serializable {
    /** Tells whether the call's filter, if it has one, lets this row in. */
    public boolean counts(InternalRow row) {
      return input != Input.FILTERED_ARGUMENTS
          || (!row.isNullAt(firstOrdinal) && row.getBoolean(firstOrdinal));
    }

    public int firstArgument() {
      return input == Input.FILTERED_ARGUMENTS ? firstOrdinal + 1 : firstOrdinal;
    }
  }

  public List<Aggregation> aggregations() {
    return calls.stream().map(Call::aggregation).toList();
  }

  public List<DataType> storedTypes() {
    return columns(Aggregation::storedType);
  }

  public List<DataType> outputTypes() {
    return output == Output.RESULT ? columns(Aggregation::resultType) : storedTypes();
  }

  private List<DataType> columns(Function<Aggregation, DataType> column) {
    return Stream.concat(keyTypes.stream(), aggregations().stream().map(column)).toList();
  }

  @Override
  public String toString() {
    return calls.stream()
        .map(call -> (call.input == Input.STORED_STATE ? "merge " : "") + call.aggregation.name())
        .collect(joining(", ", output.name().toLowerCase(Locale.ROOT) + " [", "]"));
  }
}
