package dev.weir.engine.catalyst.lift.jvm;

import dev.weir.engine.catalyst.lift.terms.Logic;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.catalyst.lift.terms.Texts;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.lift.StateTree;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.spark.sql.types.DataTypes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Runs one function's bytecode on terms instead of values. It runs none of that code for real, and
 * refuses whatever it does not know the exact meaning of.
 */
public final class Machine {
  private static final int MOST_STEPS = 20_000;
  private static final int DEEPEST_CALL = 24;

  private final UserCode code;
  private final Statics statics = new Statics(this);
  private final ObjectInstructions objects = new ObjectInstructions(this, statics);
  private final Calls calls;
  private final Map<Term, Integer> origins = new HashMap<>();
  private int steps;
  private int depth;
  private boolean readOwnFields;

  public Machine(UserCode code) {
    this.code = code;
    this.calls = new Calls(this, statics, code);
  }

  /** Tells whether a field that is not final was taken for a constant of the function. */
  public boolean hasReadOwnFields() {
    return readOwnFields;
  }

  void noteRead(Instance owner, Field field) {
    readOwnFields |= !owner.canChange() && !Modifier.isFinal(field.getModifiers());
  }

  /**
   * Returns a task's instance of a class, opened. If registering it made one, its constructor is
   * known not to throw, and need be understood only if a field is read.
   */
  public Value instanceOf(Class<?> type, boolean madeBefore) {
    if (madeBefore) {
      statics.noteLoaded(type);
    }
    Route route = new Route();
    Value instance = route.complete(on -> construct(type, madeBefore, on));
    if (UserDefinedFunction.class.isAssignableFrom(type)) {
      Method close = MethodUtils.getAccessibleMethod(type, "close");
      if (close.getDeclaringClass() != UserDefinedFunction.class) {
        throw new Refusal("it has a close method").at(lineOf(type, close));
      }
      Method open = MethodUtils.getAccessibleMethod(type, "open", FunctionContext.class);
      List<Value> arguments = List.of(instance, new Instance(FunctionContext.class));
      route.complete(on -> call(on, open, arguments));
    }
    route.fixObjects();
    return instance;
  }

  private Value construct(Class<?> type, boolean madeBefore, Route route) {
    if (code.prototype() != null) {
      return copyOf(code.instantiate(type.getName()), route);
    }
    if (type.getName().endsWith("$")) {
      return singleton(type);
    }
    if (!madeBefore) {
      return construct(route, type, List.of(), List.of());
    }
    Instance instance = ObjectInstructions.allocate(type, route);
    try {
      run(constructorOf(type, List.of()), route, List.of(instance));
    } catch (Refusal refusal) {
      // The final fields that were set before that point still hold.
      for (Field field : StateTree.fieldsOf(type)) {
        if (route.read(instance, field).equals(ObjectInstructions.unset(field.getType()))) {
          route.write(instance, field, new Value.Unknown(refusal));
        }
      }
      route.fixObjects(Instance.Reach.EVERYONE);
    }
    return instance;
  }

  private static Bytecode constructorOf(Class<?> type, List<Class<?>> parameters) {
    String descriptor = MethodType.methodType(void.class, parameters).toMethodDescriptorString();
    return Bytecode.declaredIn(type, "<init>" + descriptor)
        .orElseThrow(
            () -> new Refusal(type.getSimpleName() + " has no constructor for its fields"));
  }

  /** Makes an object, with its constructor that has these parameters. */
  public Instance construct(
      Route route, Class<?> type, List<Class<?>> parameters, List<Value> arguments) {
    Bytecode constructor = constructorOf(type, parameters);
    statics.initialize(type);
    Instance instance = ObjectInstructions.allocate(type, route);
    run(constructor, route, Stream.concat(Stream.of(instance), arguments.stream()).toList());
    return instance;
  }

  /** Returns a Scala {@code object}. */
  public Value singleton(Class<?> type) {
    return statics.read(FieldUtils.getField(type, "MODULE$"));
  }

  /** A transient field may be filled anew by each copy, so only the others are known. */
  private static Value copyOf(Object function, Route route) {
    Instance instance = new Instance(function.getClass());
    for (Field field : StateTree.fieldsOf(function.getClass())) {
      Value value =
          new Value.Unknown(new Refusal("it uses the object in " + Instance.describe(field)));
      if (!Modifier.isTransient(field.getModifiers()) && field.trySetAccessible()) {
        Object held = StateTree.read(field, function);
        if (held instanceof String text) {
          value = Value.text(Texts.constant(text));
        } else if (held != null && field.getType().isPrimitive()) {
          value =
              Value.of(
                  Term.constant(held instanceof Character letter ? (Object) (int) letter : held));
        }
      }
      route.write(instance, field, value);
    }
    return instance;
  }

  /** Calls a method. Unless it is static, the first argument is its receiver. */
  public Value call(Route route, Method method, List<Value> arguments) {
    return calls.invoke(route, method, arguments);
  }

  /** Returns the first line of a class's method, or zero if it is not in the function's source. */
  public int lineOf(Class<?> type, Method method) {
    Method written =
        Stream.of(type.getMethods())
            .filter(each -> each.getName().equals(method.getName()) && !each.isBridge())
            .filter(each -> each.getParameterCount() == method.getParameterCount())
            .min(Comparator.comparing(each -> !each.equals(method)))
            .orElse(method);
    return Bytecode.find(type, Bytecode.signatureOf(written))
        .map(found -> lineOf(found, 0))
        .orElse(0);
  }

  /** Returns the line that computed a term, or else its latest part. */
  public OptionalInt lineOf(Term term) {
    return List.copyOf(term.parts()).reversed().stream()
        .flatMap(part -> Stream.of(part, part.is(DataTypes.BooleanType) ? Logic.not(part) : part))
        .map(origins::get)
        .filter(Objects::nonNull)
        .mapToInt(Integer::intValue)
        .findFirst();
  }

  int lineOf(Bytecode method, int place) {
    boolean written = method.owner().getName().startsWith(code.classPrefix()) && !method.isBridge();
    return written ? method.line(place) : 0;
  }

  void noteOrigin(Value value, Bytecode method, int place) {
    int line = lineOf(method, place);
    if (line > 0 && value instanceof Value.Plain plain && !plain.term().operands().isEmpty()) {
      origins.putIfAbsent(plain.term(), line);
    }
  }

  Value run(Bytecode method, Route route, List<Value> arguments) {
    if (depth == DEEPEST_CALL) {
      throw new Refusal("it calls itself, or its calls nest too deeply");
    }
    depth++;
    try {
      return new Activation(this, method).run(route, arguments);
    } finally {
      depth--;
    }
  }

  void countStep() {
    if (++steps > MOST_STEPS) {
      throw Refusal.tooLarge();
    }
  }

  void execute(AbstractInsnNode instruction, Frame frame) {
    if (instruction instanceof MethodInsnNode call) {
      calls.execute(call, frame);
    } else if (instruction instanceof InvokeDynamicInsnNode site) {
      calls.execute(site, frame);
    } else if (!objects.execute(instruction, frame)) {
      StackInstructions.execute(instruction, frame);
    }
  }
}
