package dev.weir.engine.runtime.types;

import dev.weir.engine.runtime.ConversionException;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;

/** An {@link Atom} that cannot be null. */
public record Primitive(Atom atom) implements ValueType {
  @Override
  public Optional<DataType> sqlType() {
    return atom.sqlType();
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    return atom.accept(argument);
  }

  @Override
  public Converter converter(DataType sql) {
    // Scala would quietly read a null inside a Seq[Int] as zero.
    return new Converter(
        atom::toJvm,
        value -> atom.toSql(value, sql),
        () -> {
          throw new ConversionException(
              "a null element or field cannot become a primitive "
                  + atom.name().toLowerCase(Locale.ROOT)
                  + "; declare it boxed, or as an Option");
        });
  }

  @Override
  public boolean isNullable() {
    return false;
  }
}
