package dev.weir.engine.functions;

import dev.weir.engine.catalyst.calls.BuiltIn;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.catalyst.calls.SparkCalls;
import dev.weir.engine.catalyst.models.VectorOf;
import dev.weir.engine.functions.signature.Signatures;
import dev.weir.engine.runtime.Prototype;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.builtins.Aes;
import dev.weir.engine.runtime.builtins.ArrayFunctions;
import dev.weir.engine.runtime.builtins.HttpFunctions;
import dev.weir.engine.runtime.builtins.MatrixFunctions;
import dev.weir.engine.runtime.builtins.SqlFunction;
import dev.weir.engine.runtime.builtins.TextFunctions;
import dev.weir.engine.runtime.builtins.TimeFunctions;
import dev.weir.engine.runtime.builtins.VectorFunctions;
import dev.weir.engine.runtime.types.Required;
import dev.weir.engine.runtime.types.Signature;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** The functions that Weir adds to Spark's. Their methods are called as a user's are. */
public final class BuiltIns {
  private static final List<Class<?>> LIBRARIES =
      List.of(
          VectorFunctions.class,
          MatrixFunctions.class,
          ArrayFunctions.class,
          TextFunctions.class,
          TimeFunctions.class,
          HttpFunctions.class);
  private static final String AES_KEY = "spark.byzer.cipher.aes.key";
  private static final String AES_VECTOR = "spark.byzer.cipher.aes.iv";

  private BuiltIns() {}

  public static List<BuiltIn> all() {
    List<BuiltIn> all = new ArrayList<>();
    all.add(new BuiltIn("vec_dense(array)", "a dense vector", VectorOf::fromArray));
    for (Class<?> library : LIBRARIES) {
      Signatures.callableMethods(library).forEach(method -> all.add(declaredBy(method)));
    }
    Collections.addAll(
        all,
        converting("array_number_to_string", DataTypes.StringType),
        converting("array_string_to_double", DataTypes.DoubleType),
        converting("array_string_to_float", DataTypes.FloatType),
        converting("array_string_to_int", DataTypes.IntegerType),
        converting("to_array_double", DataTypes.DoubleType),
        new BuiltIn(
            "map_value_int_to_double(map)",
            "the map with its values cast to double",
            SparkCalls.converting(true, DataTypes.DoubleType)),
        new BuiltIn("uuid()", "32 random hexadecimal digits, new in each row", SparkCalls::uuid)
            .onlyFor(List::isEmpty),
        cipher("aes_encrypt(text)", "the text encrypted, in Base64", true),
        cipher("aes_decrypt(text)", "the text decrypted, or null if it cannot be", false));
    return all;
  }

  private static BuiltIn declaredBy(Method method) {
    SqlFunction about = method.getAnnotation(SqlFunction.class);
    FunctionDefinition definition =
        call ->
            strict(
                    method,
                    new UserCode(call.function(), method.getDeclaringClass().getName(), Map.of())
                        .withDeterminism(about.deterministic()))
                .resolve(call);
    BuiltIn function =
        new BuiltIn(
            about.call(),
            about.gives(),
            about.alsoTakes() == SqlFunction.Context.NOTHING
                ? definition
                : SparkCalls.given(
                    about.alsoTakes(),
                    about.call().substring(about.call().indexOf('(')),
                    definition));
    return function.name().equals("array_intersect")
        ? function.onlyFor(BuiltIns::areTextArrays)
        : function;
  }

  private static boolean areTextArrays(List<DataType> arguments) {
    return arguments.stream()
        .allMatch(type ->
            type instanceof ArrayType array && array.elementType().equals(DataTypes.StringType));
  }

  private static BuiltIn converting(String name, DataType elements) {
    return new BuiltIn(
        name + "(array)",
        "the elements cast to " + elements.simpleString(),
        SparkCalls.converting(false, elements));
  }

  private static BuiltIn cipher(String form, String gives, boolean encrypts) {
    FunctionDefinition definition =
        call -> {
          UnaryOperator<String> setting =
              name ->
                  SparkCalls.setting(name)
                      .orElseThrow(() ->
                          call.refuse(
                              "function '%s' needs the setting %s, which has no default"
                                  .formatted(call.function(), name)));
          try {
            return of(new Aes(encrypts, setting.apply(AES_KEY), setting.apply(AES_VECTOR)))
                .resolve(call);
          } catch (IOException failure) {
            throw new UncheckedIOException(failure);
          }
        };
    return new BuiltIn(
            form,
            "%s, by the settings %s and %s; with a key as an argument it is Spark's function"
                .formatted(gives, AES_KEY, AES_VECTOR),
            definition)
        .onlyFor(arguments -> arguments.size() == 1);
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
            .map(slot ->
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
