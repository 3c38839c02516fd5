package dev.weir.engine.catalyst.lift.jvm;

import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.runtime.StopPoints;
import dev.weir.engine.runtime.UserCode;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** One method's instructions. It never changes, so sessions can share it. */
final class Bytecode {
  private record ClassFile(Map<String, Bytecode> methods, Map<String, Object> constants) {}

  private static final ClassValue<ClassFile> FILES =
      new ClassValue<>() {
        @Override
        protected ClassFile computeValue(Class<?> type) {
          return read(type);
        }
      };

  private final Class<?> owner;
  private final MethodNode method;
  private final List<AbstractInsnNode> instructions = new ArrayList<>();
  private final List<Integer> lines = new ArrayList<>();
  private final Map<LabelNode, Integer> places = new HashMap<>();

  private Bytecode(Class<?> owner, MethodNode method) {
    this.owner = owner;
    this.method = method;
    int line = 0;
    for (AbstractInsnNode node : method.instructions) {
      if (node instanceof LabelNode label) {
        places.put(label, instructions.size());
      } else if (node instanceof LineNumberNode number) {
        line = number.line;
      } else if (!isStopPoint(node)) {
        instructions.add(node);
        lines.add(line);
      }
    }
  }

  private static boolean isStopPoint(AbstractInsnNode node) {
    return node instanceof InvokeDynamicInsnNode site
        && site.bsm.getOwner().equals(Type.getInternalName(StopPoints.class));
  }

  private static ClassFile read(Class<?> type) {
    ClassNode node = new ClassNode();
    try (InputStream bytes =
        type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
      new ClassReader(bytes).accept(node, ClassReader.SKIP_FRAMES);
    } catch (IOException | IllegalArgumentException unreadable) {
      throw new Refusal("the class file of " + type.getSimpleName() + " cannot be read");
    }
    return new ClassFile(
        node.methods.stream()
            .collect(
                Collectors.toMap(each -> each.name + each.desc, each -> new Bytecode(type, each))),
        node.fields.stream()
            .filter(field -> field.value != null)
            .collect(Collectors.toMap(field -> field.name, field -> field.value)));
  }

  static Class<?> load(String internalName) {
    return UserCode.load(internalName.replace('/', '.'));
  }

  /** The JDK's code is never read: Weir knows some of its methods, and refuses the rest. */
  static boolean isJdks(Class<?> type) {
    return type.getModule().isNamed();
  }

  static Optional<Bytecode> declaredIn(Class<?> type, String signature) {
    return isJdks(type)
        ? Optional.empty()
        : Optional.ofNullable(FILES.get(type).methods.get(signature));
  }

  /** Finds the method, by its name and descriptor, that a class has or inherits. */
  static Optional<Bytecode> find(Class<?> type, String signature) {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      Optional<Bytecode> declared = declaredIn(owner, signature);
      if (declared.isPresent()) {
        return declared;
      }
    }
    return Stream.of(type.getMethods())
        .filter(method -> method.isDefault() && signatureOf(method).equals(signature))
        .findFirst()
        .flatMap(method -> declaredIn(method.getDeclaringClass(), signature));
  }

  static String signatureOf(Method method) {
    return method.getName() + Type.getMethodDescriptor(method);
  }

  /** Returns the value that the class file itself gives a static field. */
  static Optional<Object> constantOf(Field field) {
    return Optional.ofNullable(FILES.get(field.getDeclaringClass()).constants.get(field.getName()));
  }

  Class<?> owner() {
    return owner;
  }

  boolean isPrivate() {
    return (method.access & Opcodes.ACC_PRIVATE) != 0;
  }

  boolean isBridge() {
    return (method.access & Opcodes.ACC_BRIDGE) != 0;
  }

  int slots() {
    return method.maxLocals;
  }

  int size() {
    return instructions.size();
  }

  AbstractInsnNode instruction(int place) {
    return instructions.get(place);
  }

  int line(int place) {
    return place < size() ? lines.get(place) : 0;
  }

  int placeOf(LabelNode label) {
    return Objects.requireNonNull(places.get(label));
  }

  OptionalInt firstTry() {
    return method.tryCatchBlocks.stream().mapToInt(block -> placeOf(block.start)).min();
  }
}
