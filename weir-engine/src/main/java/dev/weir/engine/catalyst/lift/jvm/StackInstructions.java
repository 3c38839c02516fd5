package dev.weir.engine.catalyst.lift.jvm;

import static org.apache.spark.sql.types.DataTypes.ByteType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.ShortType;

import dev.weir.engine.catalyst.lift.terms.Arithmetic;
import dev.weir.engine.catalyst.lift.terms.Comparisons;
import dev.weir.engine.catalyst.lift.terms.Op;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.catalyst.lift.terms.Texts;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The instructions that touch only variables and the stack: constants, moves and arithmetic. */
final class StackInstructions {
  /** In the order of their opcodes, which come in a row for each type. */
  private static final List<Op> ARITHMETIC =
      List.of(Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.REMAINDER);

  private static final List<Op> BITWISE =
      List.of(Op.SHIFT_LEFT, Op.SHIFT_RIGHT, Op.SHIFT_UNSIGNED, Op.BIT_AND, Op.BIT_OR, Op.BIT_XOR);
  private static final List<Object> CONSTANTS =
      List.of(-1, 0, 1, 2, 3, 4, 5, 0L, 1L, 0f, 1f, 2f, 0d, 1d);

  private StackInstructions() {}

  static void execute(AbstractInsnNode instruction, Frame frame) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof VarInsnNode variable) {
      if (opcode <= Opcodes.ALOAD) {
        frame.push(frame.local(variable.var));
      } else {
        frame.setLocal(variable.var, frame.pop());
      }
    } else if (instruction instanceof IincInsnNode step) {
      Term next = Arithmetic.apply(Op.ADD, frame.local(step.var).term(), Term.constant(step.incr));
      frame.setLocal(step.var, Value.of(next));
    } else if (instruction instanceof LdcInsnNode load) {
      frame.push(constant(load.cst));
    } else if (instruction instanceof IntInsnNode number) {
      frame.push(Term.constant(number.operand));
    } else if (opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.DCONST_1) {
      frame.push(constant(CONSTANTS.get(opcode - Opcodes.ICONST_M1)));
    } else if (opcode >= Opcodes.IADD && opcode <= Opcodes.DREM) {
      binary(ARITHMETIC.get((opcode - Opcodes.IADD) / 4), frame);
    } else if (opcode >= Opcodes.ISHL && opcode <= Opcodes.LXOR) {
      binary(BITWISE.get((opcode - Opcodes.ISHL) / 2), frame);
    } else if (opcode >= Opcodes.INEG && opcode <= Opcodes.I2S) {
      frame.push(unary(opcode, frame.pop().term()));
    } else if (opcode >= Opcodes.LCMP && opcode <= Opcodes.DCMPG) {
      Term right = frame.pop().term();
      int unordered = opcode == Opcodes.FCMPG || opcode == Opcodes.DCMPG ? 1 : -1;
      frame.push(Comparisons.compare(frame.pop().term(), right, unordered));
    } else {
      move(opcode, frame);
    }
  }

  /** Returns an entry of a class file's constant pool. */
  static Value constant(Object value) {
    if (value instanceof String text) {
      return Value.text(Texts.constant(text));
    }
    return value instanceof Number
        ? Value.of(Term.constant(value))
        : new Value.Unknown(new Refusal("it uses a class as a value"));
  }

  private static void binary(Op op, Frame frame) {
    Term right = frame.pop().term();
    frame.push(apply(op, frame.pop().term(), right, frame.route()));
  }

  static Term apply(Op op, Term left, Term right, Route route) {
    if ((op == Op.DIVIDE || op == Op.REMAINDER) && !right.isFloating()) {
      route.throwsIf(Comparisons.equal(right, Term.zero(right.type())));
    }
    return Arithmetic.apply(op, left, right);
  }

  private static Term unary(int opcode, Term value) {
    return switch (opcode) {
      case Opcodes.L2I, Opcodes.F2I, Opcodes.D2I -> Arithmetic.cast(value, IntegerType);
      case Opcodes.I2L, Opcodes.F2L, Opcodes.D2L -> Arithmetic.cast(value, LongType);
      case Opcodes.I2F, Opcodes.L2F, Opcodes.D2F -> Arithmetic.cast(value, FloatType);
      case Opcodes.I2D, Opcodes.L2D, Opcodes.F2D -> Arithmetic.cast(value, DoubleType);
      case Opcodes.I2B -> Arithmetic.cast(value, ByteType);
      case Opcodes.I2S -> Arithmetic.cast(value, ShortType);
      case Opcodes.I2C ->
          Arithmetic.apply(Op.BIT_AND, value, Term.constant((int) Character.MAX_VALUE));
      default -> Arithmetic.negate(value);
    };
  }

  private static void move(int opcode, Frame frame) {
    switch (opcode) {
      case Opcodes.NOP -> {}
      case Opcodes.ACONST_NULL -> frame.push(Null.VALUE);
      case Opcodes.POP -> frame.popSlots(1);
      case Opcodes.POP2 -> frame.popSlots(2);
      case Opcodes.DUP, Opcodes.DUP_X1, Opcodes.DUP_X2 -> frame.duplicate(1, opcode - Opcodes.DUP);
      case Opcodes.DUP2, Opcodes.DUP2_X1, Opcodes.DUP2_X2 ->
          frame.duplicate(2, opcode - Opcodes.DUP2);
      case Opcodes.SWAP -> frame.pop(2).reversed().forEach(frame::push);
      default -> throw new Refusal("it has an instruction that SQL has no form for");
    }
  }
}
