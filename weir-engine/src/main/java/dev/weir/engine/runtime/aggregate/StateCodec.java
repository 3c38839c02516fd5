package dev.weir.engine.runtime.aggregate;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.runtime.ConversionException;
import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.types.Converter;
import dev.weir.engine.runtime.types.ValueType;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.mutable.Growable;

/**
 * Stores a user's accumulator field by field, with no class names.
 *
 * <p>It is restored into a new accumulator from the user's own code. Collections found there are
 * refilled rather than replaced, which keeps their classes and comparators.
 *
 * @param parts the accumulator's fields; or one part with no name, which is the accumulator itself
 */
public record StateCodec(String className, List<Part> parts) implements Serializable {
  /**
   * A field. If {@code refilled}, it is a collection, and {@code type} gives its contents as a
   * plain one.
   */
  public record Part(String name, ValueType type, boolean refilled) implements Serializable {}

  public StructType storedType() {
    return DataTypes.createStructType(
            parts.stream()
                .map(part ->
                    DataTypes.createStructField(
                        part.name.isEmpty() ? "value" : part.name,
                        part.type.sqlType().orElseThrow(),
                        true))
                .toList())
        .asNullable();
  }

  public Instance open() {
    return new Instance(this);
  }

  /** The codec for one task. */
  public static final class Instance {
    private final List<Part> parts;
    private final Class<?> type;
    private final List<DataType> types;
    private final List<Converter> converters = new ArrayList<>();
    private final List<Field> fields;

    private Instance(StateCodec codec) {
      parts = codec.parts;
      type = UserCode.load(codec.className);
      types = Rows.typesOf(codec.storedType());
      for (int index = 0; index < parts.size(); index++) {
        converters.add(parts.get(index).type.converter(types.get(index)));
      }
      fields =
          parts.stream()
              .filter(part -> !part.name.isEmpty())
              .map(part -> FieldUtils.getField(type, part.name, true))
              .toList();
    }

    InternalRow store(@Nullable Object state) throws IllegalAccessException {
      if (!fields.isEmpty() && (state == null || state.getClass() != type)) {
        throw new ConversionException("its accumulator must stay a " + type.getName());
      }
      @Nullable Object[] values = new Object[parts.size()];
      for (int index = 0; index < values.length; index++) {
        values[index] =
            converters.get(index).toSql(fields.isEmpty() ? state : fields.get(index).get(state));
      }
      return new GenericInternalRow(values);
    }

    @Nullable Object restore(InternalRow stored, @Nullable Object fresh)
        throws IllegalAccessException {
      if (fields.isEmpty()) {
        return restorePart(stored, 0, fresh);
      }
      for (int index = 0; index < fields.size(); index++) {
        fields.get(index).set(fresh, restorePart(stored, index, fields.get(index).get(fresh)));
      }
      return fresh;
    }

    @SuppressWarnings("unchecked")
    private @Nullable Object restorePart(InternalRow stored, int index, @Nullable Object fresh) {
      Object value =
          converters
              .get(index)
              .toJvm(stored.isNullAt(index) ? null : stored.get(index, types.get(index)));
      if (value == null || !parts.get(index).refilled) {
        return value;
      }
      if (fresh instanceof Map<?, ?> map) {
        map.clear();
        ((Map<Object, Object>) map).putAll((Map<?, ?>) value);
      } else if (fresh instanceof Collection<?> items) {
        items.clear();
        ((Collection<Object>) items).addAll((Collection<?>) value);
      } else {
        Growable<Object> items = (Growable<Object>) requireNonNull(fresh);
        items.clear();
        items.addAll((scala.collection.IterableOnce<Object>) value);
      }
      return fresh;
    }
  }
}
