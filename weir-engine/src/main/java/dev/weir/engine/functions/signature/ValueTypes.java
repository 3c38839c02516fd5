package dev.weir.engine.functions.signature;

import dev.weir.engine.runtime.types.Atom;
import dev.weir.engine.runtime.types.EnumType;
import dev.weir.engine.runtime.types.ExactText;
import dev.weir.engine.runtime.types.Faithful;
import dev.weir.engine.runtime.types.Linalg;
import dev.weir.engine.runtime.types.MappingType;
import dev.weir.engine.runtime.types.Opaque;
import dev.weir.engine.runtime.types.OptionalType;
import dev.weir.engine.runtime.types.SequenceType;
import dev.weir.engine.runtime.types.StructuredType;
import dev.weir.engine.runtime.types.Untyped;
import dev.weir.engine.runtime.types.ValueType;
import java.io.Externalizable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.spark.sql.Row;

/** Finds how a JVM type maps to SQL. */
final class ValueTypes {
  private final Deque<Class<?>> enclosing = new ArrayDeque<>();

  private final boolean ofState;

  private ValueTypes(boolean ofState) {
    this.ofState = ofState;
  }

  /** Returns a mapping that loses nothing, whatever the type. */
  static ValueType ofState(JvmType type) {
    return new ValueTypes(true).read(type);
  }

  static ValueType of(JvmType type) {
    return new ValueTypes(false).read(type);
  }

  private ValueType read(JvmType type) {
    if (!ofState) {
      return byClass(type);
    }
    int depth = enclosing.size();
    try {
      ValueType read = storesItself(type.raw()) ? Opaque.BYTES : byClass(type);
      if (read instanceof Atom atom) {
        return ExactText.inState(atom);
      }
      boolean hasParts =
          read instanceof StructuredType
              || read instanceof SequenceType
              || read instanceof MappingType;
      return read.sqlType().isEmpty() ? Opaque.BYTES : hasParts ? new Faithful(read) : read;
    } catch (UnsupportedTypeException noFieldsToRead) {
      while (enclosing.size() > depth) {
        enclosing.pop();
      }
      return Opaque.BYTES;
    }
  }

  /** A comparator, or a class's own way of serializing, would be lost field by field. */
  private static boolean storesItself(Class<?> type) {
    boolean plainCollection =
        type.getName().matches("(java|scala)\\..*") && !Faithful.keepsAnOrder(type);
    boolean customized =
        Externalizable.class.isAssignableFrom(type)
            || Stream.of(type.getDeclaredMethods())
                .anyMatch(method -> method.getName().equals("writeObject"));
    boolean foreignCollection =
        Iterable.class.isAssignableFrom(type)
            || Map.class.isAssignableFrom(type)
            || Faithful.keepsAnOrder(type);
    return !plainCollection && (customized || foreignCollection);
  }

  private ValueType byClass(JvmType type) {
    Class<?> raw = type.raw();
    Optional<ValueType> atom = Atom.of(raw).or(() -> ofState ? Optional.empty() : Linalg.of(raw));
    if (atom.isPresent()) {
      return atom.get();
    }
    if (raw == Object.class || Row.class.isAssignableFrom(raw)) {
      return raw == Object.class ? Untyped.ANY : Untyped.ROW;
    }
    if (raw == org.apache.flink.types.Row.class) {
      return Untyped.FLINK_ROW;
    }
    if (raw.isEnum()) {
      return new EnumType(raw.getName());
    }
    if (raw == Optional.class || scala.Option.class.isAssignableFrom(raw)) {
      return new OptionalType(read(type.argument(0)), raw != Optional.class);
    }
    if (raw.isArray()) {
      return new SequenceType(raw.getTypeName(), read(type.argument(0)));
    }
    for (Class<?> map : List.of(Map.class, scala.collection.Map.class)) {
      if (map.isAssignableFrom(raw)) {
        return new MappingType(
            raw.getName(), read(type.as(map).argument(0)), read(type.as(map).argument(1)));
      }
    }
    for (Class<?> items : List.of(Iterable.class, scala.collection.Iterable.class)) {
      if (items.isAssignableFrom(raw)) {
        return new SequenceType(raw.getName(), read(type.as(items).argument(0)));
      }
    }
    return structured(type);
  }

  private ValueType structured(JvmType type) {
    Class<?> raw = type.raw();
    boolean ofPlatform =
        raw.isPrimitive()
            || (raw.getName().matches("(javax?|scala)\\..*")
                && !raw.getName().startsWith("scala.Tuple"));
    List<Field> fields = ofPlatform ? List.of() : fieldsOf(raw);
    if (fields.isEmpty() || Modifier.isAbstract(raw.getModifiers())) {
      throw new UnsupportedTypeException("SQL has no type for " + type);
    }
    if (enclosing.contains(raw) && !raw.getName().startsWith("scala.Tuple")) {
      throw new UnsupportedTypeException("SQL has no type for " + type + ", which contains itself");
    }
    List<Field> constructed = constructorFields(raw, fields);
    // A case class is what its constructor takes; its other fields are computed from those.
    Stream<Field> others =
        scala.Product.class.isAssignableFrom(raw) && !ofState
            ? Stream.empty()
            : fields.stream().filter(field -> !constructed.contains(field));
    boolean isFlinkTuple = org.apache.flink.api.java.tuple.Tuple.class.isAssignableFrom(raw);
    enclosing.push(raw);
    List<StructuredType.Member> members =
        Stream.concat(
                constructed.stream(),
                isFlinkTuple ? others : others.sorted(Comparator.comparing(Field::getName)))
            .map(field ->
                new StructuredType.Member(
                    field.getName(), field.getType().getTypeName(), readField(field, type)))
            .toList();
    enclosing.pop();
    return new StructuredType(raw.getName(), members, constructed.size());
  }

  static List<Field> fieldsOf(Class<?> type) {
    return FieldUtils.getAllFieldsList(type).stream()
        .filter(field ->
            (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                && !field.isSynthetic()
                && !field.getName().startsWith("bitmap$")
                && !field.getName().equals("$outer"))
        .toList();
  }

  /**
   * Returns the fields that a constructor takes, in its order; none if no constructor takes them
   * all.
   */
  private static List<Field> constructorFields(Class<?> type, List<Field> fields) {
    List<Field> best = List.of();
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      List<Field> taken = new ArrayList<>();
      for (Parameter parameter : constructor.getParameters()) {
        fields.stream()
            .filter(field ->
                field.getName().equals(parameter.getName())
                    && field.getType() == parameter.getType())
            .findFirst()
            .ifPresent(taken::add);
      }
      boolean complete =
          taken.size() == fields.size() || scala.Product.class.isAssignableFrom(type);
      if (taken.size() == constructor.getParameterCount()
          && complete
          && taken.size() > best.size()) {
        best = taken;
      }
    }
    return best;
  }

  private ValueType readField(Field field, JvmType owner) {
    ValueType type = read(typeOf(field, owner));
    return ofState
        ? type
        : FlinkTypes.hinted(type, FlinkTypes.of(field.getAnnotation(DataTypeHint.class)));
  }

  static JvmType typeOf(Field field, JvmType owner) {
    JvmType type = JvmType.of(field.getGenericType(), owner);
    return type.mayHideScalaPrimitive() && ScalaTypes.isScala(field.getDeclaringClass())
        ? new ScalaTypes(owner.raw()).ofField(field, owner).orElse(type)
        : type;
  }
}
