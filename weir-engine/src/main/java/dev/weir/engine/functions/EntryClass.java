package dev.weir.engine.functions;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.functions.signature.Signatures;
import dev.weir.engine.runtime.UserCode;
import dev.weir.lang.errors.Suggestions;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.commons.lang3.reflect.FieldUtils;

/** Picks the class that is the function, from all that some source defines. */
final class EntryClass {
  private static final String JAVA_DEFAULT = "UDF";

  private EntryClass() {}

  static Class<?> find(List<Class<?>> defined, Wanted wanted) {
    List<Class<?>> usable =
        defined.stream()
            .filter(EntryClass::canInstantiate)
            .sorted(Comparator.comparing(Class::getName))
            .toList();
    if (wanted.className().isPresent()) {
      return named(defined, wanted);
    }
    List<Class<?>> extending =
        usable.stream().filter(type -> Contract.of(type).isPresent()).toList();
    List<Class<?>> ofKind =
        extending.stream()
            .filter(type ->
                wanted.kind().stream().allMatch(Contract.of(type).orElseThrow().kind()::equals))
            .toList();
    FunctionKind kind = wanted.kind().orElse(FunctionKind.UDF);
    List<Class<?>> withMethod =
        usable.stream()
            .filter(type ->
                kind == FunctionKind.UDF && !isCompanion(type) && hasPlainMethod(type, wanted))
            .toList();
    if (withMethod.isEmpty() && (kind != FunctionKind.UDF || !extending.isEmpty())) {
      // A class of another kind is taken too, so that the error can say what it is.
      return only(
          ofKind.isEmpty() ? extending : ofKind, "no class extends " + Contract.basesOf(kind));
    }
    List<Class<?>> usual =
        withMethod.stream()
            .filter(type -> nameOf(type).equals(JAVA_DEFAULT) || nameOf(type).equals("Script"))
            .toList();
    List<String> methods =
        usable.stream()
            .flatMap(type -> Signatures.callableMethods(type).stream())
            .map(Method::getName)
            .toList();
    return only(
        usual.isEmpty() ? withMethod : usual,
        "no class that can be made without arguments has a public method '%s'%s"
            .formatted(wanted.method(), Suggestions.didYouMean(wanted.method(), methods)));
  }

  private static boolean hasPlainMethod(Class<?> type, Wanted wanted) {
    return Contract.of(type).isEmpty()
        && !Definitions.methods(type, wanted.methodOf(type)).isEmpty();
  }

  private static Class<?> named(List<Class<?>> defined, Wanted wanted) {
    String name = wanted.className().orElseThrow().replace('$', '.');
    // The name may start with the package that the source declares, or leave out enclosing classes.
    List<Class<?>> matching =
        defined.stream()
            .filter(type ->
                ("." + name).endsWith("." + nameOf(type)) || nameOf(type).endsWith("." + name))
            .toList();
    if (matching.isEmpty()) {
      throw new DefinitionException(
          Suggestions.unknown("class", name, defined.stream().map(EntryClass::nameOf).toList()));
    }
    return best(matching, wanted);
  }

  /** Chooses between a class and the Scala object of its name. */
  static Class<?> best(List<Class<?>> sameName, Wanted wanted) {
    List<Class<?>> usable =
        sameName.stream()
            .filter(EntryClass::canInstantiate)
            .sorted(Comparator.comparing(Class::getName))
            .toList();
    return usable.stream()
        .filter(type -> Contract.of(type).isPresent() || hasPlainMethod(type, wanted))
        .findFirst()
        .or(() -> usable.stream().findFirst())
        .orElseThrow(() ->
            new DefinitionException(
                "the class %s needs a public constructor without arguments"
                    .formatted(nameOf(sameName.get(0)))));
  }

  private static Class<?> only(List<Class<?>> candidates, String ifNone) {
    if (candidates.size() == 1) {
      return candidates.get(0);
    }
    throw new DefinitionException(
        candidates.isEmpty()
            ? ifNone
            : "choose one of its classes with className: "
                + candidates.stream().map(EntryClass::nameOf).collect(joining(", ")));
  }

  private static boolean canInstantiate(Class<?> type) {
    if (type.getName().endsWith("$")) {
      return FieldUtils.getDeclaredField(type, "MODULE$") != null;
    }
    return type.getEnclosingMethod() == null
        && !type.isAnonymousClass()
        && !type.getName().contains("$$")
        && !Modifier.isAbstract(type.getModifiers())
        && ConstructorUtils.getAccessibleConstructor(type) != null;
  }

  /** The object that Scala makes for a case class has an {@code apply}, which nobody means. */
  private static boolean isCompanion(Class<?> type) {
    return type.getName().endsWith("$")
        && Stream.of(type.getMethods()).anyMatch(method -> method.getName().equals("unapply"));
  }

  static String nameOf(Class<?> type) {
    return StringUtils.stripEnd(UserCode.asWritten(type.getName()), "$").replace('$', '.');
  }
}
