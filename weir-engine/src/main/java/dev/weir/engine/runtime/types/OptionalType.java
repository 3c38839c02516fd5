package dev.weir.engine.runtime.types;

import java.util.Optional;
import org.apache.spark.sql.types.DataType;

/** Scala's {@code Option} or Java's {@code Optional}, which is empty for SQL's null. */
public record OptionalType(ValueType element, boolean isScala) implements ValueType {
  @Override
  public Optional<DataType> sqlType() {
    return element.sqlType();
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    return element.accept(argument);
  }

  @Override
  public Converter converter(DataType sql) {
    Converter inner = element.converter(sql);
    return isScala
        ? new Converter(
            value -> scala.Option.apply(inner.toJvm(value)), inner::toSql, scala.Option::empty)
        : new Converter(
            value -> Optional.ofNullable(inner.toJvm(value)),
            value -> inner.toSql(((Optional<?>) value).orElse(null)),
            Optional::empty);
  }
}
