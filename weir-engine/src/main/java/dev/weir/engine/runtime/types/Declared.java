package dev.weir.engine.runtime.types;

import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;

/** A JVM type whose SQL type is stated beside it, because the class alone does not tell. */
public record Declared(ValueType jvm, DataType type) implements ValueType {
  @Override
  public Optional<DataType> sqlType() {
    return Optional.of(type.asNullable());
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    if (type instanceof AtomicType) {
      return Atom.of(type)
          .flatMap(atom -> atom.accept(argument))
          .map(fits -> type instanceof IntegralType ? fits : type);
    }
    return Cast.canAnsiCast(argument, type.asNullable()) ? sqlType() : Optional.empty();
  }

  @Override
  public Converter converter(DataType sql) {
    return jvm.converter(type instanceof IntegralType ? type : sql);
  }

  @Override
  public boolean isNullable() {
    return jvm.isNullable();
  }
}
