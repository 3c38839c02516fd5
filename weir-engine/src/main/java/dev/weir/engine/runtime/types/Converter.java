package dev.weir.engine.runtime.types;

import dev.weir.engine.runtime.ConversionException;
import dev.weir.engine.runtime.Scala;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Turns Catalyst's values into a function's and back. No result shares memory with a row. */
public final class Converter {
  private final UnaryOperator<Object> toJvm;
  private final Function<Object, @Nullable Object> toSql;
  private final Supplier<@Nullable Object> forNull;

  Converter(UnaryOperator<Object> toJvm, Function<Object, @Nullable Object> toSql) {
    this(toJvm, toSql, () -> null);
  }

  Converter(
      UnaryOperator<Object> toJvm,
      Function<Object, @Nullable Object> toSql,
      Supplier<@Nullable Object> forNull) {
    this.toJvm = toJvm;
    this.toSql = toSql;
    this.forNull = forNull;
  }

  public @Nullable Object toJvm(@Nullable Object sql) {
    return sql == null ? forNull.get() : toJvm.apply(sql);
  }

  public @Nullable Object toSql(@Nullable Object jvm) {
    Object value =
        jvm instanceof scala.Option<?> option ? Scala.optional(option).orElse(null) : jvm;
    return value == null ? null : toSql.apply(value);
  }

  static ConversionException misfit(Object value, DataType type) {
    return new ConversionException(
        "the %s value %s does not fit the type %s"
            .formatted(
                value.getClass().getSimpleName(),
                StringUtils.abbreviate(value.toString(), 80),
                type.simpleString()));
  }
}
