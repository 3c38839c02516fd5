package dev.weir.engine.catalyst.lift.jvm;

import dev.weir.engine.catalyst.lift.terms.Logic;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.runtime.types.Atom;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.ClassUtils;

/**
 * Static fields. Their values come from following each class's initializer, not from this JVM, so
 * one that another JVM might compute differently is never taken for a constant.
 */
final class Statics {
  /** Their initializers are taken to succeed, and of their fields only the singletons are read. */
  private static final List<String> LIBRARIES =
      List.of("scala.", "org.apache.flink.", "org.apache.spark.");

  private static final Set<String> PLAIN_LOCALES = Set.of("ROOT", "ENGLISH", "US", "UK");

  private final Machine machine;
  private final Map<Field, Value> values = new HashMap<>();
  private final Set<Class<?>> started = new HashSet<>();
  private final Set<Class<?>> knownToLoad = new HashSet<>();
  private final Deque<Class<?>> running = new ArrayDeque<>();
  private final Map<Class<?>, Refusal> unknown = new HashMap<>();

  Statics(Machine machine) {
    this.machine = machine;
  }

  static boolean isLibrary(Class<?> type) {
    return Bytecode.isJdks(type) || LIBRARIES.stream().anyMatch(type.getName()::startsWith);
  }

  /** Notes that a class has been initialized for real, so only its fields can be in doubt. */
  void noteLoaded(Class<?> type) {
    knownToLoad.add(type);
    knownToLoad.addAll(ClassUtils.getAllSuperclasses(type));
  }

  /** Proves that using a class throws nothing. */
  void initialize(Class<?> type) {
    if (isLibrary(type)) {
      return;
    }
    if (started.add(type)) {
      running.push(type);
      try {
        Optional.ofNullable(type.getSuperclass()).ifPresent(this::initialize);
        Bytecode.declaredIn(type, "<clinit>()V").ifPresent(this::run);
      } catch (Refusal refusal) {
        unknown.put(type, refusal);
      } finally {
        running.pop();
      }
    }
    Refusal refusal = unknown.get(type);
    if (refusal != null && !knownToLoad.contains(type)) {
      throw refusal;
    }
  }

  private void run(Bytecode initializer) {
    Route route = new Route();
    try {
      route.complete(on -> machine.run(initializer, on, List.of()));
    } finally {
      route.fixObjects(Instance.Reach.EVERYONE);
    }
  }

  Value read(Field field) {
    Class<?> owner = field.getDeclaringClass();
    if (isLibrary(owner)) {
      return values.computeIfAbsent(field, Statics::ofLibrary);
    }
    initialize(owner);
    if (!Modifier.isFinal(field.getModifiers())) {
      throw new Refusal("it reads " + Instance.describe(field) + ", which other code may change");
    }
    Optional<Object> constant = Bytecode.constantOf(field);
    if (constant.isPresent()) {
      return StackInstructions.constant(constant.get());
    }
    Value value = values.get(field);
    Refusal refusal = unknown.get(owner);
    if (value == null && refusal != null) {
      throw refusal;
    }
    return value == null ? ObjectInstructions.unset(field.getType()) : value;
  }

  private static Value ofLibrary(Field field) {
    String name = field.getName();
    Class<?> owner = field.getDeclaringClass();
    if (owner == Boolean.class && field.getType() == owner) {
      return new Value.Boxed(Atom.BOOLEAN, Logic.asInt(Term.constant(name.equals("TRUE"))));
    }
    Refusal refusal = new Refusal("it reads " + owner.getSimpleName() + "." + name);
    if (name.equals("MODULE$")
        || owner == scala.runtime.BoxedUnit.class
        || (owner == Locale.class && PLAIN_LOCALES.contains(name))) {
      return Instance.unreadable(field.getType(), refusal);
    }
    throw refusal;
  }

  void write(Field field, Value value) {
    if (running.peek() != field.getDeclaringClass()) {
      throw new Refusal("it changes " + Instance.describe(field) + ", which outlives the call");
    }
    values.put(field, value);
  }
}
