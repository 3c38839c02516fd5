package dev.weir.engine.catalyst.lift.jvm;

import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.runtime.UserCode;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.Type;

/**
 * A call of a library's method, whose meaning Weir may know.
 *
 * @param arguments its receiver first, if it has one; none is a choice between references
 */
record KnownCall(
    Machine machine,
    UserCode code,
    Route route,
    Class<?> owner,
    String name,
    String descriptor,
    List<Value> arguments) {

  boolean isStatic() {
    return arguments.size() == Type.getArgumentCount(descriptor);
  }

  /** Returns its name and the descriptor of its parameters, with classes by their simple names. */
  String form() {
    return name + descriptor.substring(0, descriptor.indexOf(')') + 1).replaceAll("L[\\w/]+/", "");
  }

  Value argument(int index) {
    return arguments.get(index);
  }

  /** Returns an argument for which the method takes no null. */
  Term term(int index) {
    if (argument(index).equals(Null.VALUE)) {
      throw route.fail();
    }
    return argument(index).term();
  }

  /** Returns the term of an argument, if that is an object of the same class as the first. */
  Optional<Term> peer(int index) {
    return !argument(index).equals(Null.VALUE) && argument(index).type() == argument(0).type()
        ? Optional.of(term(index))
        : Optional.empty();
  }

  Type lastParameter() {
    Type[] parameters = Type.getArgumentTypes(descriptor);
    return parameters[parameters.length - 1];
  }
}
