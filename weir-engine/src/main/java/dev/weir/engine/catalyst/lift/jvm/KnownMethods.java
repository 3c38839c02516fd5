package dev.weir.engine.catalyst.lift.jvm;
import org.apache.commons.lang3.ClassUtils;
import dev.weir.engine.catalyst.lift.terms.Comparisons;
import java.util.function.Consumer;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import dev.weir.engine.runtime.aggregate.LiveRow;
import java.time.LocalDate;
import java.time.LocalDateTime;
import dev.weir.engine.catalyst.lift.terms.Logic;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import org.apache.commons.lang3.reflect.MethodUtils;

import java.lang.reflect.Method;
import org.apache.flink.table.functions.FunctionContext;
import scala.runtime.BoxesRunTime;

/** The methods that are not followed into their bytecode. Those of one family have a class. */
final class KnownMethods {
  private static final Method EQUALS = MethodUtils.getAccessibleMethod(Object.class, "equals", Object.class);
  private static final Method ACCEPT = MethodUtils.getAccessibleMethod(Consumer.class, "accept", Object.class);
  private static final String NEXT = "next";

  private KnownMethods() {}

  static boolean covers(Class<?> type, String name) {
    return Bytecode.isJdks(type)
        || type == LiveRow.class
        || type == FunctionContext.class
        || (type == BoxesRunTime.class && name.startsWith("equals"))
        || (type == scala.runtime.Statics.class && name.equals("releaseFence"))
        || isLogger(type, name);
  }

  private static boolean isLogger(Class<?> type, String name) {
    return name.equals("getLogger") && type.getName().matches("org\\.(slf4j|apache\\.log).*");
  }

  /** Returns empty if the method is not known. */
  static Optional<Value> run(KnownCall call) {
    Class<?> owner = call.owner();
    if (owner == String.class) {
      return Optional.ofNullable(TextMethods.run(call));
    }
    if (owner == StringBuilder.class) {
      return Optional.ofNullable(Concatenation.onBuilder(call));
    }
    if (owner == Math.class || owner == StrictMath.class) {
      return Optional.ofNullable(MathMethods.run(call)).map(Value::of);
    }
    if (ClassUtils.isPrimitiveWrapper(owner)) {
      return Optional.ofNullable(BoxMethods.run(call));
    }
    if (owner == LocalDate.class || owner == LocalDateTime.class || owner == Instant.class) {
      return Optional.ofNullable(TimeMethods.run(call));
    }
    return Optional.ofNullable(owner == LiveRow.class ? RowMethods.run(call) : other(call));
  }

  private static @Nullable Value other(KnownCall call) {
    if (isLogger(call.owner(), call.name())) {
      return new Value.Unknown(new Refusal("it writes to a log"));
    }
    Route route = call.route();
    return switch (call.owner().getSimpleName() + "." + call.form()) {
      case "Object.<init>()", "Record.<init>()", "Statics.releaseFence()" -> Value.NULL;
      case "Objects.isNull(Object;)" -> Value.of(call.argument(0).test(Value.NULL::equals));
      case "Objects.nonNull(Object;)" -> Value.of(Logic.not(call.argument(0).test(Value.NULL::equals)));
      case "Objects.requireNonNull(Object;)", "Objects.requireNonNull(Object;String;)" -> {
        route.throwsIf(call.argument(0).test(Value.NULL::equals));
        yield call.argument(0);
      }
      case "Objects.equals(Object;Object;)" -> equal(call);
      case "BoxesRunTime.equals(Object;Object;)",
          "BoxesRunTime.equalsNumObject(Number;Object;)",
          "BoxesRunTime.equalsNumNum(Number;Number;)" ->
          scalaEqual(call);
      case "FunctionContext.getJobParameter(String;String;)" ->
          call.term(1).isConstant()
              ? Optional.ofNullable(call.code().parameters().get(String.valueOf(call.term(1).detail())))
                  .map(StackInstructions::constant)
                  .orElse(call.argument(2))
              : null;
      default -> call.owner() == List.class || call.owner() == Iterator.class ? onList(call) : null;
    };
  }

  private static @Nullable Value equal(KnownCall call) {
    if (call.argument(0).equals(Value.NULL)) {
      return Value.of(call.argument(1).test(Value.NULL::equals));
    }
    return call.argument(0) instanceof Value.Boxed
        ? call.machine().call(call.route(), EQUALS, call.arguments())
        : null;
  }

  /** Scala compares boxed numbers by value, and across their classes. */
  private static @Nullable Value scalaEqual(KnownCall call) {
    if (call.arguments().contains(Value.NULL) || call.argument(0).type() == String.class) {
      return equal(call);
    }
    return call.peer(1).map(other -> Value.of(Comparisons.equal(call.term(0), other))).orElse(null);
  }

  /** The only list is the one that Flink's {@code merge} is given, which has one element. */
  private static @Nullable Value onList(KnownCall call) {
    Route route = call.route();
    if (call.isStatic() || !(call.argument(0) instanceof Instance self)) {
      return null;
    }
    return switch (call.form()) {
      case "iterator()" -> {
        Instance iterator = new Instance(Iterator.class);
        route.write(iterator, NEXT, route.read(self, 0));
        yield iterator;
      }
      case "forEach(Consumer;)" ->
          call.machine().call(route, ACCEPT, List.of(call.argument(1), route.read(self, 0)));
      case "hasNext()" -> Value.of(Logic.not(route.read(self, NEXT).test(Value.NULL::equals)));
      case "next()" -> {
        Value next = route.read(self, NEXT);
        route.throwsIf(next.test(Value.NULL::equals));
        route.write(self, NEXT, Value.NULL);
        yield next;
      }
      default -> null;
    };
  }
}
