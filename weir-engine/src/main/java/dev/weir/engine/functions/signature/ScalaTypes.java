package dev.weir.engine.functions.signature;

import static dev.weir.engine.runtime.Scala.list;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;
import scala.collection.immutable.Seq;
import scala.reflect.internal.Symbols.Symbol;
import scala.reflect.internal.Types;
import scala.reflect.runtime.JavaMirrors.JavaMirror;
import scala.reflect.runtime.JavaUniverse;

/**
 * Reads types from Scala's own signatures, which alone tell {@code Seq[Int]} from {@code Seq[Any]}.
 * Scala's reflection is slow to start, so it is asked only about such types.
 */
final class ScalaTypes {
  private final JavaUniverse universe =
      (JavaUniverse) scala.reflect.runtime.package$.MODULE$.universe();

  private final JavaMirror mirror;
  private final Symbol symbol;

  ScalaTypes(Class<?> owner) {

    this.mirror = universe.runtimeMirror(owner.getClassLoader());
    this.symbol = mirror.classSymbol(owner);
  }

  static boolean isScala(Class<?> type) {
    String outermost = StringUtils.substringBefore(type.getName(), "$");
    try {
      return Stream.of(Class.forName(outermost, false, type.getClassLoader()).getAnnotations())
          .anyMatch(annotation ->
              annotation
                  .annotationType()
                  .getName()
                  .matches("scala\\.reflect\\.Scala(Long)?Signature"));
    } catch (ClassNotFoundException none) {
      return false;
    }
  }

  /** Tells whether the last parameter is written {@code A*}, which Java sees as a {@code Seq}. */
  static boolean endsInRepeated(Class<?> owner, Method method) {
    return method.getParameterTypes()[method.getParameterCount() - 1] == Seq.class
        && isScala(owner)
        && list(new ScalaTypes(owner).member(method.getName()).alternatives()).stream()
            .anyMatch(overload ->
                overload.info().params().size() == method.getParameterCount()
                    && overload.info().toString().contains("*)"));
  }

  /** Returns the parameters' types, then the result's; or empty if Scala has no such method. */
  Optional<List<JvmType>> ofMethod(Method method) {
    for (Symbol overload : list(member(method.getName()).alternatives())) {
      Types.Type type = overload.typeSignatureIn(symbol.toType());
      List<Types.Type> parts = new ArrayList<>();
      list(type.paramss())
          .forEach(
              parameters -> list(parameters).forEach(parameter -> parts.add(parameter.info())));
      List<JvmType> parameters = parts.stream().map(part -> convert(part, JvmType.OBJECT)).toList();
      if (overload.isMethod() && erasesTo(parameters, method.getParameterTypes())) {
        return Optional.of(
            Stream.concat(
                    parameters.stream(), Stream.of(convert(type.finalResultType(), JvmType.OBJECT)))
                .toList());
      }
    }
    return Optional.empty();
  }

  private static boolean erasesTo(List<JvmType> types, Class<?>[] erased) {
    return types.size() == erased.length
        && IntStream.range(0, erased.length)
            .allMatch(index -> ClassUtils.isAssignable(types.get(index).raw(), erased[index]));
  }

  Optional<JvmType> ofField(Field field, JvmType instance) {
    Symbol member = member(field.getName());
    return member.exists()
        ? Optional.of(convert(member.typeSignatureIn(symbol.toType()).finalResultType(), instance))
        : Optional.empty();
  }

  JvmType asAncestor(Class<?> ancestor) {
    return convert(symbol.toType().baseType(mirror.classSymbol(ancestor)), JvmType.OBJECT);
  }

  private Symbol member(String name) {
    return symbol.info().member(universe.newTermName(name));
  }

  private JvmType convert(Types.Type written, JvmType instance) {
    Types.Type type = written.dealiasWiden();
    Symbol head = type.typeSymbol();
    if (head.isTypeParameterOrSkolem() || head.isAbstractType()) {
      int index = list(symbol.typeParams()).indexOf(head);
      return index < 0 ? JvmType.OBJECT : instance.argument(index);
    }
    List<JvmType> arguments =
        list(type.typeArgs()).stream().map(argument -> convert(argument, instance)).toList();
    return switch (head.fullName()) {
      case "scala.Any", "scala.AnyVal", "scala.Nothing", "scala.Null" -> JvmType.OBJECT;
      case "scala.Array" -> JvmType.arrayOf(arguments.get(0));
      case "scala.<repeated>" -> new JvmType(Seq.class, arguments);
      default ->
          new JvmType(
              head.isRefinementClass() ? Object.class : mirror.runtimeClass(type), arguments);
    };
  }
}
