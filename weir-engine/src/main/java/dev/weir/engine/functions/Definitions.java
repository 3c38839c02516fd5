package dev.weir.engine.functions;

import dev.weir.engine.catalyst.calls.Call;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.catalyst.calls.NamedArguments;
import dev.weir.engine.functions.signature.Signatures;
import dev.weir.engine.functions.signature.UnsupportedTypeException;
import dev.weir.engine.runtime.BoundMethod;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.types.Signature;
import dev.weir.lang.errors.Suggestions;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads a class into the definition of a SQL function, by the contract that it follows. */
final class Definitions {
  private Definitions() {}

  static List<Method> methods(Class<?> type, String name) {
    return Signatures.callableMethods(type).stream()
        .filter(method -> method.getName().equals(name))
        .toList();
  }

  static List<Method> requiredMethods(Class<?> type, String name) {
    List<Method> methods = methods(type, name);
    if (methods.isEmpty()) {
      List<String> others = Signatures.callableMethods(type).stream().map(Method::getName).toList();
      throw new DefinitionException(
          "%s has no public method '%s'%s"
              .formatted(EntryClass.nameOf(type), name, Suggestions.didYouMean(name, others)));
    }
    return methods;
  }

  /** The class's own loader must be the thread's, since its code runs here. */
  static FunctionDefinition of(Class<?> type, UserCode code, Wanted wanted) {
    FlinkFunctions.refuseOwnTypeInference(type);
    return new NamedArguments(byPosition(type, code, wanted), FlinkParameters.of(type, wanted));
  }

  private static FunctionDefinition byPosition(Class<?> type, UserCode code, Wanted wanted) {
    Optional<Contract> contract = Contract.of(type);
    FunctionKind kind = contract.map(Contract::kind).orElse(FunctionKind.UDF);
    if (wanted.kind().orElse(kind) != kind) {
      throw new DefinitionException(
          contract.isPresent()
              ? "%s is %s, so udfType must be \"%s\""
                  .formatted(
                      EntryClass.nameOf(type),
                      kind.description(),
                      kind.name().toLowerCase(Locale.ROOT))
              : "%s does not extend %s"
                  .formatted(
                      EntryClass.nameOf(type), Contract.basesOf(wanted.kind().orElseThrow())));
    }
    if (contract.isEmpty()) {
      return scalar(
          type,
          code,
          requiredMethods(type, wanted.methodOf(type)).stream()
              .map(method -> Signatures.of(type, method, wanted::resultType))
              .toList());
    }
    try {
      return contract.get().reader().read(code.instantiate(type.getName()), code, wanted);
    } catch (DefinitionException | UnsupportedTypeException refused) {
      throw refused;
    } catch (Exception | LinkageError thrown) {
      throw code.failure(thrown);
    }
  }

  static FunctionDefinition scalar(Class<?> type, UserCode code, List<Signature> overloads) {
    String className = type.getName();
    return call -> {
      Map.Entry<Signature, Call> chosen = call.choose(overloads);
      return chosen
          .getValue()
          .toScalar(
              new BoundMethod(code, className, chosen.getKey(), chosen.getValue().argumentTypes()));
    };
  }
}
