package dev.weir.engine.runtime.types;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.weir.engine.runtime.ConversionException;
import dev.weir.engine.runtime.UserCode;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.objenesis.ObjenesisStd;
import org.objenesis.instantiator.ObjectInstantiator;

/**
 * A record, case class, tuple or POJO: a struct in SQL.
 *
 * @param constructorArity how many of the first members its constructor takes; the rest are set
 */
public record StructuredType(String className, List<Member> members, int constructorArity)
    implements ValueType {
  /** A field, with the erased class that the JVM declares for it. */
  public record Member(String name, String className, ValueType type) implements Serializable {}

  @Override
  public Optional<DataType> sqlType() {
    List<StructField> fields = new ArrayList<>();
    for (Member member : members) {
      member
          .type()
          .sqlType()
          .ifPresent(
              type ->
                  fields.add(
                      DataTypes.createStructField(
                          member.name(), type, member.type().isNullable())));
    }
    return fields.size() == members.size()
        ? Optional.of(DataTypes.createStructType(fields))
        : Optional.empty();
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    if (!(argument instanceof StructType struct)) {
      return argument instanceof NullType ? sqlType().map(DataType::asNullable) : Optional.empty();
    }
    StructField[] fields = struct.asNullable().fields().clone();
    int[] ordinals = ordinalsIn(struct);
    for (int index = 0; index < ordinals.length; index++) {
      int ordinal = ordinals[index];
      Optional<DataType> accepted =
          ordinal < 0
              ? Optional.empty()
              : members.get(index).type().accept(fields[ordinal].dataType());
      if (accepted.isEmpty()) {
        return Optional.empty();
      }
      fields[ordinal] = DataTypes.createStructField(fields[ordinal].name(), accepted.get(), true);
    }
    return Optional.of(new StructType(fields));
  }

  /** Fields match by name; by position only for a tuple, or where the struct has no real names. */
  private int[] ordinalsIn(StructType struct) {
    List<String> names = List.of(struct.fieldNames());
    int[] byName = members.stream().mapToInt(member -> indexOf(member.name(), names)).toArray();
    boolean positional = isTuple() || names.stream().allMatch(name -> name.matches("(col|_)\\d+"));
    return positional
            && names.size() == members.size()
            && IntStream.of(byName).anyMatch(ordinal -> ordinal < 0)
        ? IntStream.range(0, names.size()).toArray()
        : byName;
  }

  private static int indexOf(String name, List<String> names) {
    return names.contains(name)
        ? names.indexOf(name)
        : Iterables.indexOf(names, name::equalsIgnoreCase);
  }

  private boolean isTuple() {
    return className.startsWith("scala.Tuple");
  }

  @Override
  public Converter converter(DataType sql) {
    Binding binding = new Binding(this, (StructType) sql);
    return new Converter(row -> binding.toJvm((InternalRow) row), binding::toSql);
  }

  private static final class Binding {
    private final StructuredType type;
    private final int[] ordinals;
    private final DataType[] types;
    private final Converter[] converters;
    private final Field[] fields;
    private final @Nullable Constructor<?> constructor;
    private final Supplier<ObjectInstantiator<?>> withoutConstructor;

    Binding(StructuredType type, StructType struct) {
      Class<?> jvmClass = UserCode.load(type.className);
      List<Member> members = type.members;
      this.type = type;
      this.ordinals = type.ordinalsIn(struct);
      this.types =
          IntStream.of(ordinals)
              .mapToObj(ordinal -> struct.fields()[ordinal].dataType())
              .toArray(DataType[]::new);
      this.converters = new Converter[members.size()];
      Arrays.setAll(converters, index -> members.get(index).type().converter(types[index]));
      this.fields =
          members.stream()
              .map(member -> FieldUtils.getField(jvmClass, member.name(), true))
              .toArray(Field[]::new);
      Class<?>[] parameters =
          Stream.of(fields)
              .limit(type.constructorArity)
              .map(Field::getType)
              .toArray(Class<?>[]::new);
      this.constructor =
          Stream.of(jvmClass.getDeclaredConstructors())
              .filter(
                  candidate ->
                      Arrays.equals(candidate.getParameterTypes(), parameters)
                          && candidate.trySetAccessible())
              .findFirst()
              .orElse(null);
      this.withoutConstructor =
          Suppliers.<ObjectInstantiator<?>>memoize(
              () -> new ObjenesisStd(false).getInstantiatorOf(jvmClass));
    }

    Object toJvm(InternalRow row) {
      @Nullable Object[] values = new Object[ordinals.length];
      for (int index = 0; index < values.length; index++) {
        int ordinal = ordinals[index];
        values[index] =
            converters[index].toJvm(row.isNullAt(ordinal) ? null : row.get(ordinal, types[index]));
      }
      try {
        Object instance =
            constructor == null
                ? withoutConstructor.get().newInstance()
                : constructor.newInstance(Arrays.copyOf(values, type.constructorArity));
        for (int index = constructor == null ? 0 : type.constructorArity;
            index < values.length;
            index++) {
          fields[index].set(instance, values[index]);
        }
        return instance;
      } catch (ReflectiveOperationException failure) {
        throw new ConversionException(
            "cannot build a " + type.className + ": " + ExceptionUtils.getRootCause(failure));
      }
    }

    InternalRow toSql(Object instance) {
      @Nullable Object[] values = new Object[ordinals.length];
      boolean tuple = type.isTuple();
      try {
        for (int index = 0; index < values.length; index++) {
          // A specialized tuple keeps its elements in fields of a subclass.
          Object value =
              tuple
                  ? ((scala.Product) instance).productElement(index)
                  : fields[index].get(instance);
          values[ordinals[index]] = converters[index].toSql(value);
        }
      } catch (IllegalAccessException failure) {
        throw new ConversionException(
            "cannot read a " + type.className + ": " + failure.getMessage());
      }
      return new GenericInternalRow(values);
    }
  }
}
