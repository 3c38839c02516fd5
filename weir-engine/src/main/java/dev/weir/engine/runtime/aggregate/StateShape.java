package dev.weir.engine.runtime.aggregate;

import static java.lang.invoke.MethodType.methodType;

import dev.weir.engine.runtime.UserCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * How a user's state object is kept. One that holds only primitives is kept flat, which saves a
 * cache miss for each row and spares the collector millions of small objects.
 *
 * @param fields the flat fields, in the order of their cells; none if the object is kept as it is
 */
public record StateShape(String className, List<String> fields) implements Serializable {
  public static final StateShape LIVE = new StateShape("", List.of());

  /** One word holds the null bits of them all. */
  private static final int MOST_FIELDS = 32;

  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

  /** Generated code outlives a task, and stays fast only if it keeps meeting the same class. */
  private static final ClassValue<ObjectCell> CELLS =
      new ClassValue<>() {
        @Override
        protected ObjectCell computeValue(Class<?> type) {
          try (InputStream template = FlatCell.class.getResourceAsStream("FlatCell.class")) {
            Class<?> copy =
                LOOKUP
                    .defineHiddenClassWithClassData(template.readAllBytes(), plan(type), true)
                    .lookupClass();
            return (ObjectCell) copy.getDeclaredConstructor().newInstance();
          } catch (IOException | ReflectiveOperationException failure) {
            throw new IllegalStateException("cannot keep " + type + " flat", failure);
          }
        }
      };

  /** Returns the flat shape if copying the class's fields is sure to give an equal object. */
  public static StateShape of(Class<?> type) {
    List<Field> fields = fieldsOf(type);
    boolean allPrimitive =
        !fields.isEmpty()
            && fields.size() <= MOST_FIELDS
            && fields.stream()
                .allMatch(field -> field.getType().isPrimitive() && field.getType() != char.class);
    boolean buildable =
        ClassUtils.isPrimitiveWrapper(type)
            || (fields.stream().allMatch(Field::trySetAccessible)
                && constructorOf(type, fields).isPresent());
    return allPrimitive && buildable
        ? new StateShape(type.getName(), fields.stream().map(Field::getName).toList())
        : LIVE;
  }

  public boolean isFlat() {
    return !fields.isEmpty();
  }

  public List<DataType> cells() {
    List<DataType> cells = new ArrayList<>(Collections.nCopies(fields.size(), DataTypes.LongType));
    cells.add(Aggregation.LIVE_OBJECT);
    return cells;
  }

  public ObjectCell open() {
    return isFlat() ? CELLS.get(UserCode.load(className)) : ObjectCell.LIVE;
  }

  private static List<Field> fieldsOf(Class<?> type) {
    // A specialized tuple leaves the fields of its parent unused.
    Stream<Field> all =
        type.getName().startsWith("scala.Tuple2$mc")
            ? Stream.of(type.getDeclaredFields())
            : FieldUtils.getAllFieldsList(type).stream();
    return all.filter(field -> !Modifier.isStatic(field.getModifiers())).toList();
  }

  /**
   * A record's or case class's own constructor, or one without arguments if every field can be set.
   */
  private static Optional<Constructor<?>> constructorOf(Class<?> type, List<Field> fields) {
    boolean byConstructor = type.isRecord() || scala.Product.class.isAssignableFrom(type);
    Predicate<Constructor<?>> fits =
        constructor ->
            byConstructor
                ? Stream.of(constructor.getParameters())
                    .map(Parameter::getName)
                    .toList()
                    .equals(fields.stream().map(Field::getName).toList())
                : constructor.getParameterCount() == 0
                    && fields.stream().noneMatch(field -> Modifier.isFinal(field.getModifiers()));
    return Stream.of(type.getDeclaredConstructors())
        .filter(fits.and(Constructor::trySetAccessible))
        .findFirst();
  }

  private static FlatCell.Plan plan(Class<?> type) throws ReflectiveOperationException {
    List<Field> fields = fieldsOf(type);
    boolean box = ClassUtils.isPrimitiveWrapper(type);
    MethodHandle save = MethodHandles.empty(methodType(void.class, long[].class, int.class, type));
    for (int index = 0; index < fields.size(); index++) {
      Field field = fields.get(index);
      MethodHandle getter =
          box
              ? MethodHandles.identity(field.getType()).asType(methodType(field.getType(), type))
              : LOOKUP.unreflectGetter(opened(field));
      MethodHandle write = MethodHandles.insertArguments(wordAccess("write", field), 2, index);
      save =
          MethodHandles.foldArguments(
              save,
              MethodHandles.filterArguments(
                  write, 2, getter.asType(methodType(field.getType(), type))));
    }
    MethodHandle load = box ? reader(fields.get(0), 0) : loader(type, fields);
    return new FlatCell.Plan(
        type,
        fields.size(),
        load.asType(methodType(Object.class, long[].class, int.class)),
        save.asType(methodType(void.class, long[].class, int.class, Object.class)));
  }

  private static MethodHandle loader(Class<?> type, List<Field> fields)
      throws ReflectiveOperationException {
    MethodHandle make = LOOKUP.unreflectConstructor(constructorOf(type, fields).orElseThrow());
    int taken = make.type().parameterCount();
    // Each argument in turn is computed from the words and the index, which come last.
    make = MethodHandles.dropArguments(make, taken, long[].class, int.class);
    for (int index = taken - 1; index >= 0; index--) {
      make = MethodHandles.foldArguments(make, index, reader(fields.get(index), index));
    }
    MethodHandle fill =
        MethodHandles.dropArguments(MethodHandles.identity(type), 1, long[].class, int.class);
    for (int index = taken; index < fields.size(); index++) {
      Field field = fields.get(index);
      MethodHandle setter =
          LOOKUP
              .unreflectSetter(opened(field))
              .asType(methodType(void.class, type, field.getType()));
      fill =
          MethodHandles.foldArguments(
              fill, MethodHandles.collectArguments(setter, 1, reader(field, index)));
    }
    return MethodHandles.foldArguments(fill, make);
  }

  private static Field opened(Field field) {
    field.setAccessible(true);
    return field;
  }

  private static MethodHandle reader(Field field, int index) throws ReflectiveOperationException {
    return MethodHandles.insertArguments(wordAccess("read", field), 2, index);
  }

  /**
   * Returns the method of {@link Words} for the field's type. A cast serves the integers and
   * booleans.
   */
  private static MethodHandle wordAccess(String verb, Field field)
      throws ReflectiveOperationException {
    Class<?> type = field.getType();
    Class<?> held = type == double.class || type == float.class ? type : long.class;
    Function<Class<?>, java.lang.invoke.MethodType> form =
        value ->
            verb.equals("read")
                ? methodType(value, long[].class, int.class, int.class)
                : methodType(void.class, long[].class, int.class, int.class, value);
    MethodHandle access =
        LOOKUP.findStatic(
            Words.class, verb + StringUtils.capitalize(held.getName()), form.apply(held));
    return MethodHandles.explicitCastArguments(access, form.apply(type));
  }
}
