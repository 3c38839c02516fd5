package dev.weir.engine.functions.compile;

import dev.weir.engine.runtime.StopPoints;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/**
 * Adds {@link StopPoints} to a class: before each jump back, and at the start of each method, for
 * recursion and for a library's loop that calls a lambda.
 */
final class StoppableClasses {
  private static final Handle LINK =
      new Handle(
          Opcodes.H_INVOKESTATIC,
          Type.getInternalName(StopPoints.class),
          "link",
          MethodType.methodType(
                  CallSite.class, MethodHandles.Lookup.class, String.class, MethodType.class)
              .toMethodDescriptorString(),
          false);
  private static final Set<String> CATCHING_INTERRUPTS =
      Set.of("java/lang/InterruptedException", "java/lang/Exception", "java/lang/Throwable");

  private StoppableClasses() {}

  static byte[] of(byte[] classFile) {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, 0);
    for (MethodNode method : type.methods) {
      if (method.instructions.size() > 0) {
        addStopPoints(method);
        keepInterrupts(method);
      }
    }
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    try {
      return writer.toByteArray();
    } catch (MethodTooLargeException atTheLimit) {
      return classFile;
    }
  }

  private static void addStopPoints(MethodNode method) {
    Set<LabelNode> passed = new HashSet<>();
    for (AbstractInsnNode node : method.instructions.toArray()) {
      if (node instanceof LabelNode label) {
        passed.add(label);
      } else if (targetsOf(node).anyMatch(passed::contains)) {
        method.instructions.insertBefore(node, stopPoint());
      }
    }
    method.instructions.insert(stopPoint());
  }

  private static Stream<LabelNode> targetsOf(AbstractInsnNode node) {
    if (node instanceof TableSwitchInsnNode table) {
      return Stream.concat(Stream.of(table.dflt), table.labels.stream());
    }
    if (node instanceof LookupSwitchInsnNode lookup) {
      return Stream.concat(Stream.of(lookup.dflt), lookup.labels.stream());
    }
    return node instanceof JumpInsnNode jump ? Stream.of(jump.label) : Stream.empty();
  }

  private static AbstractInsnNode stopPoint() {
    return new InvokeDynamicInsnNode("stopPoint", "()V", LINK);
  }

  private static void keepInterrupts(MethodNode method) {
    List<LabelNode> handlers =
        method.tryCatchBlocks.stream()
            // Scala catches everything, and then matches.
            .filter(block -> block.type == null || CATCHING_INTERRUPTS.contains(block.type))
            .map(block -> block.handler)
            .distinct()
            .toList();
    for (LabelNode handler : handlers) {
      AbstractInsnNode first = handler;
      while (first.getOpcode() < 0) {
        first = first.getNext();
      }
      if (!isGuardedBy(method, handler, first)) {
        method.instructions.insertBefore(first, new InsnNode(Opcodes.DUP));
        method.instructions.insertBefore(
            first, new InvokeDynamicInsnNode("caught", "(Ljava/lang/Throwable;)V", LINK));
      }
    }
    method.maxStack += handlers.isEmpty() ? 0 : 1;
  }

  /** A synchronized block's handler guards itself, and with a call in it the JIT would give up. */
  private static boolean isGuardedBy(MethodNode method, LabelNode handler, AbstractInsnNode node) {
    int place = method.instructions.indexOf(node);
    return method.tryCatchBlocks.stream()
        .anyMatch(block ->
            block.handler.equals(handler)
                && method.instructions.indexOf(block.start) < place
                && place < method.instructions.indexOf(block.end));
  }
}
