package dev.weir.engine.catalyst.lift.jvm;

import dev.weir.engine.catalyst.lift.terms.Comparisons;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.runtime.lift.StateTree;
import dev.weir.engine.runtime.types.Atom;
import dev.weir.engine.runtime.types.ValueType;
import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.types.DataTypes;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** The instructions that make, read, change and test objects and arrays. */
record ObjectInstructions(Machine machine, Statics statics) {
  private static final int LONGEST_ARRAY = 32;

  /** In the order of their codes, from {@link Opcodes#T_BOOLEAN} on. */
  private static final List<Class<?>> ELEMENTS =
      List.of(
          boolean.class,
          char.class,
          float.class,
          double.class,
          byte.class,
          short.class,
          int.class,
          long.class);

  /** Returns false for any other instruction. */
  boolean execute(AbstractInsnNode instruction, Frame frame) {
    int opcode = instruction.getOpcode();
    Route route = frame.route();
    if (instruction instanceof FieldInsnNode access) {
      access(opcode, fieldOf(Bytecode.load(access.owner), access.name), frame);
    } else if (instruction instanceof TypeInsnNode typed) {
      frame.push(withType(opcode, Bytecode.load(typed.desc), frame));
    } else if (opcode == Opcodes.NEWARRAY) {
      frame.push(
          newArray(ELEMENTS.get(((IntInsnNode) instruction).operand - Opcodes.T_BOOLEAN), frame));
    } else if (opcode == Opcodes.ARRAYLENGTH) {
      frame.push(
          route.eachObject(frame.pop(), (on, array) -> Value.of(Term.constant(array.length()))));
    } else if (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD) {
      Term index = frame.pop().term();
      frame.push(route.eachObject(frame.pop(), (on, array) -> element(on, array, index)));
    } else if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) {
      Value value = frame.pop();
      int index = constant(frame.pop().term(), "it changes an array at a computed index");
      route.eachObject(frame.pop(), (on, array) -> store(on, array, index, value));
    } else {
      return false;
    }
    return true;
  }

  private static Field fieldOf(Class<?> owner, String name) {
    return Stream.concat(FieldUtils.getAllFieldsList(owner).stream(), Stream.of(owner.getFields()))
        .filter(field -> field.getName().equals(name))
        .findFirst()
        .orElseThrow(() -> new Refusal("it reads the field '" + name + "'"));
  }

  private void access(int opcode, Field field, Frame frame) {
    Route route = frame.route();
    switch (opcode) {
      case Opcodes.GETSTATIC -> frame.push(statics.read(field));
      case Opcodes.PUTSTATIC -> statics.write(field, frame.pop());
      case Opcodes.GETFIELD ->
          frame.push(
              route.eachObject(
                  frame.pop(),
                  (on, owner) -> {
                    machine.noteRead(owner, field);
                    Value value = on.read(owner, field);
                    // A long or a double takes two slots, which an unknown value cannot stand for.
                    return field.getType().isPrimitive() ? new Value.Plain(value.term()) : value;
                  }));
      default -> {
        Value value = frame.pop();
        route.eachObject(frame.pop(), (on, owner) -> on.write(owner, field, value));
      }
    }
  }

  private Value withType(int opcode, Class<?> type, Frame frame) {
    if (opcode == Opcodes.NEW) {
      statics.initialize(type);
      return allocate(type, frame.route());
    }
    if (opcode == Opcodes.ANEWARRAY) {
      return newArray(type, frame);
    }
    Value value = frame.pop();
    if (opcode == Opcodes.INSTANCEOF) {
      return Value.of(
          value.test(one -> !one.equals(Null.VALUE) && type.isAssignableFrom(one.type())));
    }
    frame.route().throwsIf(isNo(type, value));
    return value;
  }

  private static Term isNo(Class<?> type, Value value) {
    return value.test(one -> !one.equals(Null.VALUE) && !type.isAssignableFrom(one.type()));
  }

  static Instance allocate(Class<?> type, Route route) {
    Instance instance = new Instance(type);
    // Even one with no fields must be among the route's objects.
    route.write(instance, type, Null.VALUE);
    if (!Bytecode.isJdks(type)) {
      StateTree.fieldsOf(type)
          .forEach(field -> route.write(instance, field, unset(field.getType())));
    } else if (type != StringBuilder.class && type != Object.class) {
      throw new Refusal("it makes a new " + type.getSimpleName());
    }
    return instance;
  }

  static Value unset(Class<?> type) {
    if (!type.isPrimitive()) {
      return Null.VALUE;
    }
    return Value.of(
        Term.zero(
            type == char.class || type == boolean.class
                ? DataTypes.IntegerType
                : Atom.of(type).flatMap(ValueType::sqlType).orElseThrow()));
  }

  private static Value newArray(Class<?> element, Frame frame) {
    int length = constant(frame.pop().term(), "it makes an array of a computed length");
    if (length > LONGEST_ARRAY) {
      throw Refusal.tooLarge();
    }
    frame.route().throwsIf(Term.constant(length < 0));
    Instance array = new Instance(element.arrayType(), length);
    IntStream.range(0, length).forEach(index -> frame.route().write(array, index, unset(element)));
    return array;
  }

  private static Value element(Route route, Instance array, Term index) {
    route.throwsIf(
        Comparisons.isOutside(index, Term.constant(0), Term.constant(array.length() - 1)));
    if (array.length() == 0) {
      throw route.fail();
    }
    Value element = route.read(array, array.length() - 1);
    for (int place = array.length() - 2; place >= 0; place--) {
      element =
          Value.choose(
              Comparisons.equal(index, Term.constant(place)), route.read(array, place), element);
    }
    return element;
  }

  private static Value store(Route route, Instance array, int index, Value value) {
    route.throwsIf(Term.constant(index < 0 || index >= array.length()));
    if (!(value instanceof Value.Plain)) {
      route.throwsIf(isNo(array.type().componentType(), value));
    }
    return route.write(array, index, value);
  }

  static int constant(Term number, String otherwise) {
    if (number.isConstant() && number.detail() instanceof Integer value) {
      return value;
    }
    throw new Refusal(otherwise);
  }
}
