package dev.weir.engine.functions;

import dev.weir.engine.catalyst.BuiltIn;
import dev.weir.engine.catalyst.FunctionDefinition;
import dev.weir.engine.catalyst.models.VectorOf;
import dev.weir.engine.functions.signature.Signatures;
import dev.weir.engine.runtime.Prototype;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.builtins.MatrixFunctions;
import dev.weir.engine.runtime.builtins.SqlFunction;
import dev.weir.engine.runtime.builtins.VectorFunctions;
import dev.weir.engine.runtime.types.Required;
import dev.weir.engine.runtime.types.Signature;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The functions that Weir adds to Spark's. Their methods are called as a user's are. */
public final class BuiltIns {
  private static final List<Class<?>> LIBRARIES =
      List.of(VectorFunctions.class, MatrixFunctions.class);

  private BuiltIns() {}

  public static List<BuiltIn> all() {
    List<BuiltIn> all = new ArrayList<>();
    all.add(new BuiltIn("vec_dense(array)", "a dense vector", VectorOf::fromArray));
    for (Class<?> library : LIBRARIES) {
      for (Method method : Signatures.callableMethods(library)) {
        SqlFunction about = method.getAnnotation(SqlFunction.class);
        all.add(
            new BuiltIn(
                about.call(),
                about.gives(),
                call ->
                    strict(method, new UserCode(call.function(), library.getName(), Map.of()))
                        .resolve(call)));
      }
    }
    return all;
  }

  /** Returns a built-in, whatever a session has registered under its name. */
  public static FunctionDefinition named(String name) {
    return all().stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow()
        .definition();
  }

  /** Returns the function that an object's method {@code apply} computes. */
  public static FunctionDefinition of(Serializable object) throws IOException {
    Class<?> type = object.getClass();
    Method method = Definitions.requiredMethods(type, "apply").get(0);
    Prototype prototype = new Prototype(object);
    return call ->
        strict(method, new UserCode(call.function(), type.getName(), true, Map.of(), prototype))
            .resolve(call);
  }

  private static FunctionDefinition strict(Method method, UserCode code) {
    Class<?> type = method.getDeclaringClass();
    Signature lenient = Signatures.of(type, method, Optional::empty);
    List<Signature.Slot> parameters =
        lenient.parameters().stream()
            .map(
                slot ->
                    slot.type().isNullable()
                        ? new Signature.Slot(new Required(slot.type()), slot.className())
                        : slot)
            .toList();
    return Definitions.scalar(
        type,
        code,
        List.of(new Signature(lenient.method(), parameters, lenient.result(), lenient.isStatic())));
  }
}
