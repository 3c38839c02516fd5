package dev.weir.engine.catalyst.lift.jvm;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.runtime.UserCode;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Finds what a call runs: a method that Weir knows, a lambda, or more bytecode. */
record Calls(Machine machine, Statics statics, UserCode code) {
  private record Target(int opcode, Class<?> owner, String name, String descriptor) {
    String signature() {
      return name + descriptor;
    }

    Refusal refuse() {
      String type = StringUtils.stripEnd(ClassUtils.getShortClassName(owner), ".$");
      return new Refusal(
          name.equals("<init>")
              ? "it makes a new " + type
              : "it calls %s.%s".formatted(type, StringUtils.removeEnd(name, "$extension")));
    }
  }

  void execute(MethodInsnNode call, Frame frame) {
    Target target = new Target(call.getOpcode(), Bytecode.load(call.owner), call.name, call.desc);
    int receivers = target.opcode == Opcodes.INVOKESTATIC ? 0 : 1;
    Value result =
        invoke(frame.route(), target, frame.pop(Type.getArgumentCount(call.desc) + receivers));
    if (!call.desc.endsWith(")V")) {
      frame.push(result);
    }
  }

  void execute(InvokeDynamicInsnNode site, Frame frame) {
    List<Value> arguments = frame.pop(Type.getArgumentCount(site.desc));
    frame.push(
        switch (site.bsm.getName()) {
          case "makeConcatWithConstants" -> Concatenation.byRecipe(frame.route(), site, arguments);
          case "metafactory", "altMetafactory" ->
              new Value.Lambda(
                  Bytecode.load(Type.getReturnType(site.desc).getInternalName()),
                  site.name + site.bsmArgs[0],
                  (Handle) site.bsmArgs[1],
                  arguments);
          default -> throw new Refusal("it has code that is generated when it runs");
        });
  }

  Value invoke(Route route, Method method, List<Value> arguments) {
    int opcode =
        Modifier.isStatic(method.getModifiers()) ? Opcodes.INVOKESTATIC : Opcodes.INVOKEVIRTUAL;
    return invoke(
        route,
        new Target(
            opcode, method.getDeclaringClass(), method.getName(), Type.getMethodDescriptor(method)),
        arguments);
  }

  private Value invoke(Route route, Target target, List<Value> arguments) {
    if (target.opcode == Opcodes.INVOKESTATIC) {
      statics.initialize(target.owner);
      return run(route, target.owner, target, arguments);
    }
    return route.each(
        arguments.get(0),
        (on, receiver) -> {
          if (receiver.equals(Null.VALUE)) {
            throw on.fail();
          }
          List<Value> given = new ArrayList<>(arguments);
          given.set(0, receiver);
          if (receiver instanceof Value.Lambda lambda
              && lambda.method().equals(target.signature())) {
            return apply(on, lambda, target, given.subList(1, given.size()));
          }
          boolean exact =
              target.opcode == Opcodes.INVOKESPECIAL
                  || Bytecode.declaredIn(target.owner, target.signature())
                      .filter(Bytecode::isPrivate)
                      .isPresent();
          return run(on, exact ? target.owner : receiver.type(), target, given);
        });
  }

  private Value run(Route route, Class<?> type, Target target, List<Value> arguments) {
    if (KnownMethods.covers(type, target.name)) {
      return runKnown(route, type, target, arguments, 0);
    }
    Optional<Bytecode> method = Bytecode.find(type, target.signature());
    if (method.isEmpty()) {
      return runKnown(route, Object.class, target, arguments, 0);
    }
    try {
      return machine.run(method.get(), route, arguments);
    } catch (Refusal refusal) {
      // The user can change the call, but not what a library does inside.
      throw refusal.line() == 0 && Statics.isLibrary(method.get().owner())
          ? target.refuse()
          : refusal;
    }
  }

  /** Runs it for each reference that its arguments may be, from this one on. */
  private Value runKnown(
      Route route, Class<?> type, Target target, List<Value> arguments, int from) {
    if (from == arguments.size()) {
      KnownCall call =
          new KnownCall(machine, code, route, type, target.name, target.descriptor, arguments);
      return KnownMethods.run(call).orElseThrow(target::refuse);
    }
    return route.each(
        arguments.get(from),
        (on, argument) -> {
          List<Value> given = new ArrayList<>(arguments);
          given.set(from, argument);
          return runKnown(on, type, target, given, from + 1);
        });
  }

  private Value apply(Route route, Value.Lambda lambda, Target called, List<Value> arguments) {
    Handle body = lambda.body();
    int opcode =
        switch (body.getTag()) {
          case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
          case Opcodes.H_INVOKESPECIAL -> Opcodes.INVOKESPECIAL;
          case Opcodes.H_INVOKEVIRTUAL, Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEVIRTUAL;
          default -> throw new Refusal("it has a reference to a constructor");
        };
    String wanted = kindsIn(called.descriptor);
    String given = (opcode == Opcodes.INVOKESTATIC ? "" : "L") + kindsIn(body.getDesc());
    if (!given.endsWith(wanted)) {
      throw new Refusal("it has a method reference that converts its arguments or its result");
    }
    return invoke(
        route,
        new Target(opcode, Bytecode.load(body.getOwner()), body.getName(), body.getDesc()),
        List.copyOf(Lists.newArrayList(Iterables.concat(lambda.captured(), arguments))));
  }

  /** Returns a descriptor's primitives, with one letter for all references. */
  private static String kindsIn(String descriptor) {
    return descriptor.substring(1).replaceAll("\\[*L[^;]+;|\\[+.", "L");
  }
}
