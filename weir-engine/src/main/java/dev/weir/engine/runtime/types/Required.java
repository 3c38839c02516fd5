package dev.weir.engine.runtime.types;

import java.util.Optional;
import org.apache.spark.sql.types.DataType;

/** A parameter that takes no null, although its class could: the call gives null instead. */
public record Required(ValueType type) implements ValueType {
  @Override
  public Optional<DataType> sqlType() {
    return type.sqlType();
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    return type.accept(argument);
  }

  @Override
  public Converter converter(DataType sql) {
    return type.converter(sql);
  }

  @Override
  public boolean isNullable() {
    return false;
  }
}
