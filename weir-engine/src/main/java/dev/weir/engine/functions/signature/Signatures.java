package dev.weir.engine.functions.signature;

import dev.weir.engine.runtime.types.Declared;
import dev.weir.engine.runtime.types.SequenceType;
import dev.weir.engine.runtime.types.Signature;
import dev.weir.engine.runtime.types.ValueType;
import dev.weir.engine.runtime.types.VarArgs;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.table.annotation.ArgumentHint;
import org.apache.flink.table.annotation.DataTypeHint;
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
        .filter(method ->
            method.getDeclaringClass() != Object.class
                && !method.isSynthetic()
                && !method.getName().contains("$"))
        .sorted(Comparator.comparing(Method::toString))
        .toList();
  }

  /**
   * Reads a plain method. {@code stated} is asked if its result's type does not tell a SQL type.
   */
  public static Signature of(Class<?> owner, Method method, Supplier<Optional<DataType>> stated) {
    return of(owner, method, 0, List.of(), resultOf(owner, method, Optional.empty(), stated));
  }

  /**
   * Reads a method's parameters.
   *
   * @param skipped how many of the first are not a call's arguments
   * @param hints the types stated for the arguments, if any are
   */
  public static Signature of(
      Class<?> owner,
      Method method,
      int skipped,
      List<Optional<DataType>> hints,
      ValueType result) {
    List<JvmType> types = typesOf(owner, method);
    List<Signature.Slot> parameters = new ArrayList<>();
    for (int index = skipped; index < method.getParameterCount(); index++) {
      Parameter parameter = method.getParameters()[index];
      ValueType type = ValueTypes.of(types.get(index));
      List<Optional<DataType>> own =
          hints.subList(Math.min(hints.size(), index - skipped), hints.size());
      if (parameter.isVarArgs()
          || (index == method.getParameterCount() - 1
              && ScalaTypes.endsInRepeated(owner, method))) {
        SequenceType array = (SequenceType) type;
        type =
            new VarArgs(
                array,
                own.size() < 2
                    ? List.of()
                    : own.stream().map(hint -> FlinkTypes.hinted(array.element(), hint)).toList());
      } else {
        type = FlinkTypes.hinted(type, own.stream().findFirst().orElseGet(() -> hintOn(parameter)));
      }
      parameters.add(new Signature.Slot(type, parameter.getType().getTypeName()));
    }
    return new Signature(
        method.getName(),
        List.copyOf(parameters),
        new Signature.Slot(result, method.getReturnType().getTypeName()),
        Modifier.isStatic(method.getModifiers()));
  }

  private static Optional<DataType> hintOn(Parameter parameter) {
    ArgumentHint argument = parameter.getAnnotation(ArgumentHint.class);
    return FlinkTypes.of(
        argument == null ? parameter.getAnnotation(DataTypeHint.class) : argument.type());
  }

  public static ValueType resultOf(
      Class<?> owner, Method method, Optional<DataType> hint, Supplier<Optional<DataType>> stated) {
    if (method.getReturnType() == void.class) {
      throw new UnsupportedTypeException("the method '" + method.getName() + "' returns nothing");
    }
    return result(typesOf(owner, method).get(method.getParameterCount()), hint, stated);
  }

  /** Reads the type argument of a base class that stands for the function's result. */
  public static ValueType resultArgument(
      Class<?> type,
      Class<?> base,
      int index,
      Optional<DataType> hint,
      Supplier<Optional<DataType>> stated) {
    return result(argumentOf(type, base, index), hint, stated);
  }

  private static ValueType result(
      JvmType returned, Optional<DataType> hint, Supplier<Optional<DataType>> stated) {
    ValueType result = FlinkTypes.hinted(ValueTypes.of(returned), hint);
    if (result.sqlType().isPresent()) {
      return result;
    }
    return new Declared(
        result,
        stated
            .get()
            .orElseThrow(() ->
                new UnsupportedTypeException(
                    "its result, "
                        + returned
                        + ", does not tell a SQL type; declare a more exact one, or add the option dataType")));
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

  /** Returns one of the type arguments with which a class extends a generic base. */
  public static ValueType typeArgument(Class<?> type, Class<?> base, int index) {
    return ValueTypes.of(argumentOf(type, base, index));
  }

  static JvmType argumentOf(Class<?> type, Class<?> base, int index) {
    JvmType argument = new JvmType(type, List.of()).as(base).argument(index);
    return argument.mayHideScalaPrimitive() && ScalaTypes.isScala(type)
        ? new ScalaTypes(type).asAncestor(base).argument(index)
        : argument;
  }

  /** Returns the names of the fields that hold an instance's state. */
  public static List<String> fieldNames(Class<?> type) {
    return ValueTypes.fieldsOf(type).stream().map(Field::getName).toList();
  }
}
