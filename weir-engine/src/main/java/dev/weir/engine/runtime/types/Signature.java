package dev.weir.engine.runtime.types;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.runtime.UserCode;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.types.DataType;

/** A method that SQL can call, in whichever language it was written. */
public record Signature(String method, List<Slot> parameters, Slot result, boolean isStatic)
    implements Serializable {

  /** A parameter or result: its meaning, and the erased class that the JVM declares for it. */
  public record Slot(ValueType type, String className) implements Serializable {}

  public List<ValueType> parameterTypes() {
    return parameters.stream().map(Slot::type).toList();
  }

  public Optional<VarArgs> varArgs() {
    return !parameters.isEmpty() && parameters.getLast().type() instanceof VarArgs rest
        ? Optional.of(rest)
        : Optional.empty();
  }

  /** Returns what the argument at this place is converted to. */
  public ValueType parameterFor(int argument) {
    int last = parameters.size() - 1;
    return argument >= last && varArgs().isPresent()
        ? varArgs().get().element(argument - last)
        : parameters.get(argument).type();
  }

  public boolean takes(int arguments) {
    return varArgs()
        .map(rest -> rest.takes(arguments - parameters.size() + 1))
        .orElse(arguments == parameters.size());
  }

  public Method find(Class<?> owner) throws NoSuchMethodException {
    Method found =
        owner.getMethod(
            method,
            parameters.stream()
                .map(slot -> UserCode.load(slot.className()))
                .toArray(Class<?>[]::new));
    found.setAccessible(true);
    return found;
  }

  /** Returns the parameters as a user would write their SQL types. */
  public String describe() {
    return parameters.stream()
        .map(slot ->
            slot.type()
                .sqlType()
                .map(DataType::simpleString)
                .orElse(ClassUtils.getShortClassName(slot.className())))
        .collect(joining(", ", "(", varArgs().isPresent() ? "...)" : ")"));
  }
}
