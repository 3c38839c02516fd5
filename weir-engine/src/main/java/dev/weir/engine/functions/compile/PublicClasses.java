package dev.weir.engine.functions.compile;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Makes a class and its constructors public, so that generated code in another package can use it.
 */
final class PublicClasses extends ClassVisitor {
  private String ownPackage = "";

  private PublicClasses(ClassVisitor next) {
    super(Opcodes.ASM9, next);
  }

  static byte[] of(byte[] classFile) {
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(classFile).accept(new PublicClasses(writer), 0);
    return writer.toByteArray();
  }

  private static int opened(int access) {
    return (access & ~(Opcodes.ACC_PRIVATE | Opcodes.ACC_PROTECTED)) | Opcodes.ACC_PUBLIC;
  }

  @Override
  public void visit(
      int version,
      int access,
      String name,
      String signature,
      String superName,
      String[] interfaces) {
    ownPackage = name.substring(0, name.lastIndexOf('/') + 1);
    super.visit(version, opened(access), name, signature, superName, interfaces);
  }

  @Override
  public void visitInnerClass(String name, String outerName, String innerName, int access) {
    super.visitInnerClass(
        name, outerName, innerName, name.startsWith(ownPackage) ? opened(access) : access);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    return super.visitMethod(
        name.equals("<init>") ? opened(access) : access, name, descriptor, signature, exceptions);
  }
}
