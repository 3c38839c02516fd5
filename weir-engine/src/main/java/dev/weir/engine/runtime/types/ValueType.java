package dev.weir.engine.runtime.types;

import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;

/**
 * How a JVM type in a function's signature maps to SQL. It holds class names, never classes, so it
 * can travel to any session or executor.
 */
public interface ValueType extends Serializable {
  /** Returns the SQL type of its values, or empty if the JVM type alone does not tell. */
  Optional<DataType> sqlType();

  /** Returns the type to cast an argument to before converting it, or empty if it does not fit. */
  Optional<DataType> accept(DataType argument);

  /** Makes a converter for values of {@code sql}: its own type, or one that it accepts. */
  Converter converter(DataType sql);

  /** Returns false for a primitive, which cannot hold null. */
  default boolean isNullable() {
    return true;
  }
}
