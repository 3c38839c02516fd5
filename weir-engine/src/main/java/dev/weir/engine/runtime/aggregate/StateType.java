package dev.weir.engine.runtime.aggregate;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.sql.types.StructType;

/** The forms that one group's state takes, live and stored. */
public interface StateType extends Serializable {
  /** The type of a cell that holds an object as it is. */
  DataType LIVE_OBJECT = new ObjectType(Object.class);

  /**
   * Returns the types of the cells that hold a group's live state. Any type but a primitive one
   * holds an object.
   */
  List<DataType> cells();

  /** Returns the form that a state takes in a shuffle or on disk: by field, with no class names. */
  StructType storedType();
}
