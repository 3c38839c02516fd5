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
import java.util.function.Function;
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
          .ifPresent(type ->
              fields.add(
                  DataTypes.createStructField(member.name(), type, member.type().isNullable())));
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
    boolean positional =
        isTuple()
            || className.startsWith("org.apache.flink.api.java.tuple.")
            || names.stream().allMatch(name -> name.matches("(col|_)\\d+"));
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

  boolean isTuple() {
    return className.startsWith("scala.Tuple");
  }

  @Override
  public Converter converter(DataType sql) {
    int[] ordinals = ordinalsIn((StructType) sql);
    DataType[] types =
        IntStream.of(ordinals)
            .mapToObj(ordinal -> ((StructType) sql).fields()[ordinal].dataType())
            .toArray(DataType[]::new);
    Converter[] converters = new Converter[types.length];
    Arrays.setAll(converters, index -> members.get(index).type().converter(types[index]));
    Reflection objects = new Reflection(this);
    return new Converter(
        value -> {
          InternalRow row = (InternalRow) value;
          @Nullable Object[] fields = new Object[ordinals.length];
          Arrays.setAll(
              fields,
              index ->
                  converters[index].toJvm(
                      row.isNullAt(ordinals[index])
                          ? null
                          : row.get(ordinals[index], types[index])));
          return objects.build(fields);
        },
        instance -> {
          @Nullable Object[] cells = new Object[ordinals.length];
          for (int index = 0; index < cells.length; index++) {
            cells[ordinals[index]] = converters[index].toSql(objects.read(instance, index));
          }
          return new GenericInternalRow(cells);
        });
  }

  /** Returns a function that makes an instance from its members' values. */
  public Function<@Nullable Object[], Object> builder() {
    return new Reflection(this)::build;
  }

  private static final class Reflection {
    private final StructuredType type;
    private final boolean tuple;
    private final Field[] fields;
    private final @Nullable Constructor<?> constructor;
    private final Supplier<ObjectInstantiator<?>> withoutConstructor;

    Reflection(StructuredType type) {
      Class<?> jvmClass = UserCode.load(type.className);
      this.type = type;
      this.tuple = type.isTuple();
      this.fields =
          type.members.stream()
              .map(member -> FieldUtils.getField(jvmClass, member.name(), true))
              .toArray(Field[]::new);
      Class<?>[] parameters =
          Stream.of(fields)
              .limit(type.constructorArity)
              .map(Field::getType)
              .toArray(Class<?>[]::new);
      this.constructor =
          Stream.of(jvmClass.getDeclaredConstructors())
              .filter(candidate ->
                  Arrays.equals(candidate.getParameterTypes(), parameters)
                      && candidate.trySetAccessible())
              .findFirst()
              .orElse(null);
      this.withoutConstructor =
          Suppliers.<ObjectInstantiator<?>>memoize(
              () -> new ObjenesisStd(false).getInstantiatorOf(jvmClass));
    }

    Object build(@Nullable Object[] values) {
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

    @Nullable Object read(Object instance, int member) {
      try {
        // A specialized tuple keeps its elements in fields of a subclass.
        return tuple
            ? ((scala.Product) instance).productElement(member)
            : fields[member].get(instance);
      } catch (IllegalAccessException failure) {
        throw new ConversionException(
            "cannot read a " + type.className + ": " + failure.getMessage());
      }
    }
  }
}
