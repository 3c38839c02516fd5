package dev.weir.engine.functions.signature;

import dev.weir.engine.runtime.aggregate.StateCodec;
import dev.weir.engine.runtime.types.Faithful;
import dev.weir.engine.runtime.types.StructuredType;
import dev.weir.engine.runtime.types.ValueType;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;

/** Works out how a user's accumulator is stored, without a hint and without loss. */
public final class States {
  private States() {}

  /**
   * Reads one of the type arguments with which a function extends its base.
   *
   * @param sample a new accumulator, which shows what collections it starts with; null if there is
   *     none
   */
  public static StateCodec codec(
      Class<?> function, Class<?> base, int typeArgument, @Nullable Object sample) {
    JvmType declared = Signatures.argumentOf(function, base, typeArgument);
    if (sample == null) {
      return new StateCodec(Object.class.getName(), List.of(part("", declared, null)));
    }
    JvmType type =
        declared.raw() == sample.getClass() ? declared : new JvmType(sample.getClass(), List.of());
    ValueType whole = ValueTypes.ofState(type);
    boolean mutable = !type.raw().isRecord() && !type.raw().getName().startsWith("scala.Tuple");
    if (!(whole instanceof Faithful faithful && faithful.type() instanceof StructuredType)
        || !mutable) {
      return new StateCodec(Object.class.getName(), List.of(part("", declared, sample)));
    }
    List<StateCodec.Part> parts = new ArrayList<>();
    for (Field field :
        ValueTypes.fieldsOf(type.raw()).stream()
            .sorted(Comparator.comparing(Field::getName))
            .toList()) {
      try {
        parts.add(
            part(
                field.getName(),
                ValueTypes.typeOf(field, type),
                FieldUtils.readField(field, sample, true)));
      } catch (IllegalAccessException hidden) {
        throw new UnsupportedTypeException("the field " + field + " cannot be read");
      }
    }
    return new StateCodec(type.raw().getName(), List.copyOf(parts));
  }

  private static StateCodec.Part part(String name, JvmType declared, @Nullable Object initial) {
    Class<?> plain =
        initial == null || !Faithful.keepsAnOrder(initial.getClass()) ? null : plainFormOf(initial);
    if (plain == null || !plain.isAssignableFrom(declared.raw())) {
      return new StateCodec.Part(name, ValueTypes.ofState(declared), false);
    }
    ValueType contents = ValueTypes.ofState(declared.as(plain));
    return new StateCodec.Part(
        name, contents instanceof Faithful faithful ? faithful.type() : contents, true);
  }

  /**
   * Returns the interface through which a collection can be refilled, or null if it is immutable.
   */
  private static @Nullable Class<?> plainFormOf(Object collection) {
    if (collection instanceof Map) {
      return Map.class;
    }
    if (collection instanceof Collection) {
      return Collection.class;
    }
    if (!(collection instanceof scala.collection.mutable.Growable)) {
      return null;
    }
    return collection instanceof scala.collection.Map
        ? scala.collection.Map.class
        : scala.collection.Iterable.class;
  }
}
