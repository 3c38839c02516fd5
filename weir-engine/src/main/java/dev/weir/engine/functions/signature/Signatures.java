package dev.weir.engine.functions.signature;

import dev.weir.engine.runtime.types.Declared;
import dev.weir.engine.runtime.types.Signature;
import dev.weir.engine.runtime.types.ValueType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;

/**
 * Reads Java and Scala classes into signatures. Each method may throw {@link
 * UnsupportedTypeException}.
 */
public final class Signatures {
  private Signatures() {}

  /** Returns a class's own public methods, each once, in a fixed order. */
  public static List<Method> callableMethods(Class<?> owner) {
    return Stream.of(owner.getMethods())
        .filter(
            method ->
                method.getDeclaringClass() != Object.class
                    && !method.isSynthetic()
                    && !method.getName().contains("$"))
        .sorted(Comparator.comparing(Method::toString))
        .toList();
  }

  /** Reads a method. If its result's type does not tell a SQL type, {@code declaredResult} does. */
  public static Signature of(Class<?> owner, Method method, Optional<DataType> declaredResult) {
    List<JvmType> types = typesOf(owner, method);
    List<Signature.Slot> parameters = new ArrayList<>();
    for (int index = 0; index < method.getParameterCount(); index++) {
      parameters.add(
          new Signature.Slot(
              ValueTypes.of(types.get(index)), method.getParameterTypes()[index].getTypeName()));
    }
    JvmType returned = types.get(types.size() - 1);
    if (returned.raw() == void.class) {
      throw new UnsupportedTypeException("the method '" + method.getName() + "' returns nothing");
    }
    ValueType result = ValueTypes.of(returned);
    if (result.sqlType().isEmpty()) {
      result =
          new Declared(
              result,
              declaredResult.orElseThrow(
                  () ->
                      new UnsupportedTypeException(
                          "its result, "
                              + returned
                              + ", does not tell a SQL type; declare a more exact one, or add the option dataType")));
    }
    return new Signature(
        method.getName(),
        List.copyOf(parameters),
        new Signature.Slot(result, method.getReturnType().getTypeName()),
        method.isVarArgs(),
        Modifier.isStatic(method.getModifiers()));
  }

  private static List<JvmType> typesOf(Class<?> owner, Method method) {
    JvmType instance = new JvmType(owner, List.of());
    List<JvmType> types =
        Stream.concat(
                Stream.of(method.getGenericParameterTypes()),
                Stream.of(method.getGenericReturnType()))
            .map(type -> JvmType.of(type, instance))
            .toList();
    return types.stream().anyMatch(JvmType::mayHideScalaPrimitive) && ScalaTypes.isScala(owner)
        ? new ScalaTypes(owner).ofMethod(method).orElse(types)
        : types;
  }

  /** Returns one of the type arguments with which a class extends a generic ancestor. */
  public static ValueType typeArgument(Class<?> type, Class<?> ancestor, int index) {
    JvmType argument = new JvmType(type, List.of()).as(ancestor).argument(index);
    return ValueTypes.of(
        argument.mayHideScalaPrimitive() && ScalaTypes.isScala(type)
            ? new ScalaTypes(type).asAncestor(ancestor).argument(index)
            : argument);
  }

  /** Returns the names of the fields that hold an instance's state. */
  public static List<String> fieldNames(Class<?> type) {
    return ValueTypes.fieldsOf(type).stream().map(Field::getName).toList();
  }
}
