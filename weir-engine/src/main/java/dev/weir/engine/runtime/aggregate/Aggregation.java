package dev.weir.engine.runtime.aggregate;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.sql.types.StructType;

/**
 * The contract that every aggregate adapts to, a user's or Spark's, bound to the types of one call.
 * This is its description, which travels to executors; {@link Accumulator} does the work there.
 */
public interface Aggregation extends Serializable {
  /** The type of a cell that holds an object in a class of the user's. */
  DataType LIVE_OBJECT = new ObjectType(Object.class);

  String name();

  /**
   * Returns the types of the cells that hold a group's live state. Any type but a primitive one
   * holds an object.
   */
  List<DataType> cells();

  /** Returns the form that a state takes in a shuffle or on disk: by field, with no class names. */
  StructType storedType();

  DataType resultType();

  /** Without merging, all of a group's rows must reach one accumulator. */
  default boolean canMerge() {
    return true;
  }

  /** Prepares for one task, whose input rows hold the arguments from this ordinal on. */
  Accumulator open(int firstArgument);

  /** Tells whether an added row can be taken back. */
  default boolean canRetract() {
    return false;
  }
}
