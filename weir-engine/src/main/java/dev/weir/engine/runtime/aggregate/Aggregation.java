package dev.weir.engine.runtime.aggregate;

import org.apache.spark.sql.types.DataType;

/**
 * The contract that every aggregate adapts to, a user's or Spark's, bound to the types of one call.
 * This is its description, which travels to executors; {@link Accumulator} does the work there.
 */
public interface Aggregation extends StateType {
  String name();

  DataType resultType();

  /** Without merging, all of a group's rows must reach one accumulator. */
  default boolean canMerge() {
    return true;
  }

  /** Tells whether the states of two sessions that meet can be merged. */
  default boolean canMergeSessions() {
    return canMerge();
  }

  /** Prepares for one task, whose input rows hold the arguments from this ordinal on. */
  Accumulator open(int firstArgument);

  /** Tells whether an added row can be taken back. */
  default boolean canRetract() {
    return false;
  }
}
