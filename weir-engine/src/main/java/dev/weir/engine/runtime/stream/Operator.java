package dev.weir.engine.runtime.stream;

import dev.weir.engine.runtime.aggregate.Groups;
import dev.weir.engine.runtime.aggregate.StateType;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;

/**
 * A part of a stream's query that keeps state by key. Its input rows start with the keys, and so do
 * its output rows.
 */
public sealed interface Operator extends Serializable
    permits GroupOperator, SessionOperator, LookupOperator {
  /** Stands for a column that the input does not have. */
  int ABSENT = -1;

  List<DataType> keyTypes();

  List<? extends StateType> stateTypes();

  /** Returns how many of the first keys decide a row's partition. */
  default int partitionKeys() {
    return keyTypes().size();
  }

  int inputWidth();

  /** Returns how the watermark judges its rows, if it closes windows. */
  Optional<Lateness> lateness();

  Expiry expiry();

  /** Prepares one task. */
  Pass open(Groups groups, Batch batch);
}
