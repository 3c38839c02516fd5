package dev.weir.engine.functions.signature;

import static java.util.stream.Collectors.joining;

import com.google.common.reflect.TypeToken;
import dev.weir.engine.runtime.UserCode;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.List;
import java.util.stream.Stream;

/** A class with its type arguments; an array's one argument is its element. */
record JvmType(Class<?> raw, List<JvmType> arguments) {
  static final JvmType OBJECT = new JvmType(Object.class, List.of());

  /** Reads a Java type, in which the variables of {@code owner}'s class have their values. */
  static JvmType of(Type type, JvmType owner) {
    return switch (type) {
      case ParameterizedType generic ->
          new JvmType(
              (Class<?>) generic.getRawType(),
              Stream.of(generic.getActualTypeArguments())
                  .map(argument -> of(argument, owner))
                  .toList());
      case GenericArrayType array -> arrayOf(of(array.getGenericComponentType(), owner));
      case WildcardType wildcard -> of(wildcard.getUpperBounds()[0], owner);
      case TypeVariable<?> variable
          when variable.getGenericDeclaration() instanceof Class<?> declaring
              && declaring.isAssignableFrom(owner.raw) ->
          owner.as(declaring).argument(List.of(declaring.getTypeParameters()).indexOf(variable));
      case Class<?> array when array.isArray() -> arrayOf(of(array.getComponentType(), owner));
      default -> new JvmType(TypeToken.of(type).getRawType(), List.of());
    };
  }

  static JvmType arrayOf(JvmType element) {
    return new JvmType(element.raw.arrayType(), List.of(element));
  }

  JvmType argument(int index) {
    return index < arguments.size() ? arguments.get(index) : OBJECT;
  }

  /** Returns this type seen as one of its supertypes, such as {@code Map<K, V>}. */
  JvmType as(Class<?> ancestor) {
    if (raw == ancestor) {
      return this;
    }
    return Stream.concat(
            Stream.ofNullable(raw.getGenericSuperclass()), Stream.of(raw.getGenericInterfaces()))
        .filter(parent -> ancestor.isAssignableFrom(TypeToken.of(parent).getRawType()))
        .findFirst()
        .map(parent -> of(parent, this).as(ancestor))
        .orElse(new JvmType(ancestor, List.of()));
  }

  /** Scala writes {@code Object} into Java's signatures wherever a type argument is primitive. */
  boolean mayHideScalaPrimitive() {
    return raw == Object.class || arguments.stream().anyMatch(JvmType::mayHideScalaPrimitive);
  }

  @Override
  public String toString() {
    String name = UserCode.asWritten(raw.getTypeName());
    return arguments.isEmpty() || raw.isArray()
        ? name
        : arguments.stream().map(JvmType::toString).collect(joining(", ", name + "<", ">"));
  }
}
