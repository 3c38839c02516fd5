package dev.weir.engine.catalyst.lift.jvm;

import dev.weir.engine.catalyst.lift.terms.Comparisons;
import dev.weir.engine.catalyst.lift.terms.Logic;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.runtime.aggregate.LiveRow;
import java.lang.reflect.Method;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.flink.table.functions.FunctionContext;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxesRunTime;

/** The methods that are not followed into their bytecode. Those of one family have a class. */
final class KnownMethods {
  private static final Method EQUALS =
      MethodUtils.getAccessibleMethod(Object.class, "equals", Object.class);
  private static final Method ACCEPT =
      MethodUtils.getAccessibleMethod(Consumer.class, "accept", Object.class);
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
      case "Object.<init>()", "Record.<init>()", "Statics.releaseFence()" -> Null.VALUE;
      case "Objects.isNull(Object;)" -> Value.of(call.argument(0).test(Null.VALUE::equals));
      case "Objects.nonNull(Object;)" ->
          Value.of(Logic.not(call.argument(0).test(Null.VALUE::equals)));
      case "Objects.requireNonNull(Object;)", "Objects.requireNonNull(Object;String;)" -> {
        route.throwsIf(call.argument(0).test(Null.VALUE::equals));
        yield call.argument(0);
      }
      case "Objects.equals(Object;Object;)" -> equal(call);
      case "BoxesRunTime.equals(Object;Object;)",
          "BoxesRunTime.equalsNumObject(Number;Object;)",
          "BoxesRunTime.equalsNumNum(Number;Number;)" ->
          scalaEqual(call);
      case "FunctionContext.getJobParameter(String;String;)" ->
          call.term(1).isConstant()
              ? Optional.ofNullable(
                      call.code().parameters().get(String.valueOf(call.term(1).detail())))
                  .map(StackInstructions::constant)
                  .orElse(call.argument(2))
              : null;
      default -> call.owner() == List.class || call.owner() == Iterator.class ? onList(call) : null;
    };
  }

  private static @Nullable Value equal(KnownCall call) {
    if (call.argument(0).equals(Null.VALUE)) {
      return Value.of(call.argument(1).test(Null.VALUE::equals));
    }
    return call.argument(0) instanceof Value.Boxed
        ? call.machine().call(call.route(), EQUALS, call.arguments())
        : null;
  }

  /** Scala compares boxed numbers by value, and across their classes. */
  private static @Nullable Value scalaEqual(KnownCall call) {
    if (call.arguments().contains(Null.VALUE) || call.argument(0).type() == String.class) {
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
      case "hasNext()" -> Value.of(Logic.not(route.read(self, NEXT).test(Null.VALUE::equals)));
      case "next()" -> {
        Value next = route.read(self, NEXT);
        route.throwsIf(next.test(Null.VALUE::equals));
        route.write(self, NEXT, Null.VALUE);
        yield next;
      }
      default -> null;
    };
  }
}
