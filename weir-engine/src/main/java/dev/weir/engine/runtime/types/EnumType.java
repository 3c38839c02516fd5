package dev.weir.engine.runtime.types;

import dev.weir.engine.runtime.ConversionException;
import dev.weir.engine.runtime.UserCode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;

/** A Java enum, which is its constant's name in SQL. */
public record EnumType(String className) implements ValueType {
  @Override
  public Optional<DataType> sqlType() {
    return Atom.STRING.sqlType();
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    return Atom.STRING.accept(argument);
  }

  @Override
  public Converter converter(DataType sql) {
    Map<String, Object> constants = new LinkedHashMap<>();
    for (Object constant : UserCode.load(className).getEnumConstants()) {
      constants.put(((Enum<?>) constant).name(), constant);
    }
    return new Converter(
        name ->
            Optional.ofNullable(constants.get(name.toString()))
                .orElseThrow(() ->
                    new ConversionException(
                        "'%s' is none of %s".formatted(name, constants.keySet()))),
        constant -> UTF8String.fromString(((Enum<?>) constant).name()));
  }
}
