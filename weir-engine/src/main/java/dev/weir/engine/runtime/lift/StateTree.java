package dev.weir.engine.runtime.lift;

import com.google.common.base.Suppliers;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.aggregate.LiveRow;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;
import org.objenesis.ObjenesisStd;
import org.objenesis.instantiator.ObjectInstantiator;

/**
 * Where the numbers lie in an accumulator whose objects are the same for every group.
 *
 * @param parts one for each element, column or field, the fields in the order of {@link #fieldsOf}
 */
public record StateTree(Kind kind, String className, List<StateTree> parts)
    implements Serializable {
  public static final StateTree NUMBER = new StateTree(Kind.NUMBER, "", List.of());
  public static final StateTree CONSTANT = new StateTree(Kind.CONSTANT, "", List.of());

  /** What a part of a state is. */
  public enum Kind {
    NUMBER,
    CONSTANT,
    OBJECT
  }

  public static List<Field> fieldsOf(Class<?> type) {
    return FieldUtils.getAllFieldsList(type).stream()
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .toList();
  }

  /** Reads a field that has been made accessible. */
  public static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException closed) {
      throw new IllegalStateException(closed);
    }
  }

  /** Prepares for one task. */
  public Access open() {
    return new Access(this);
  }

  /** Reads and replaces the numbers of states. */
  public static final class Access {
    private final Kind kind;
    private final List<Access> parts;
    private final Class<?> type;
    private final List<Field> fields;
    private final @Nullable Constructor<?> ofRecord;
    private final Supplier<ObjectInstantiator<?>> blank;

    private Access(StateTree tree) {
      kind = tree.kind;
      parts = tree.parts.stream().map(Access::new).toList();
      type = kind == Kind.OBJECT ? UserCode.load(tree.className) : Object.class;
      fields = type == LiveRow.class ? List.of() : fieldsOf(type);
      fields.forEach(field -> field.setAccessible(true));
      Class<?>[] types = fields.stream().map(Field::getType).toArray(Class<?>[]::new);
      ofRecord =
          Stream.of(type.getDeclaredConstructors())
              .filter(each -> type.isRecord() && Arrays.equals(each.getParameterTypes(), types))
              .filter(Constructor::trySetAccessible)
              .findFirst()
              .orElse(null);
      blank = Suppliers.memoize(() -> new ObjenesisStd(false).getInstantiatorOf(type));
    }

    public List<@Nullable Object> numbersOf(@Nullable Object state) {
      List<@Nullable Object> numbers = new ArrayList<>();
      addNumbers(state, numbers);
      return numbers;
    }

    private void addNumbers(@Nullable Object state, List<@Nullable Object> numbers) {
      if (kind == Kind.NUMBER) {
        numbers.add(state);
      }
      for (int index = 0; index < parts.size(); index++) {
        parts.get(index).addNumbers(partOf(Objects.requireNonNull(state), index), numbers);
      }
    }

    private @Nullable Object partOf(Object state, int index) {
      if (state instanceof LiveRow row) {
        return row.get(index);
      }
      return type.isArray() ? Array.get(state, index) : read(fields.get(index), state);
    }

    /** Returns a state with other numbers. An object is copied, since groups may share it. */
    public @Nullable Object with(@Nullable Object state, Iterator<@Nullable Object> numbers)
        throws ReflectiveOperationException {
      if (kind != Kind.OBJECT) {
        return kind == Kind.NUMBER ? numbers.next() : state;
      }
      @Nullable Object[] values = new Object[parts.size()];
      for (int index = 0; index < values.length; index++) {
        values[index] =
            parts.get(index).with(partOf(Objects.requireNonNull(state), index), numbers);
      }
      if (ofRecord != null) {
        return ofRecord.newInstance(values);
      }
      if (state instanceof LiveRow row) {
        IntStream.range(0, values.length).forEach(index -> row.update(index, values[index]));
        return row;
      }
      Object copy =
          type.isArray()
              ? Array.newInstance(type.componentType(), values.length)
              : blank.get().newInstance();
      for (int index = 0; index < values.length; index++) {
        if (type.isArray()) {
          Array.set(copy, index, values[index]);
        } else {
          fields.get(index).set(copy, values[index]);
        }
      }
      return copy;
    }
  }
}
