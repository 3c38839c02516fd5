package dev.weir.engine.catalyst.lift.jvm;

import static dev.weir.engine.catalyst.lift.terms.Logic.not;

import dev.weir.engine.catalyst.lift.terms.Comparisons;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import org.objectweb.asm.Opcodes;

/** The conditions under which the jump instructions jump. */
final class Jumps {
  private Jumps() {}

  /** Takes the instruction's operands off the stack. */
  static Term condition(int opcode, Frame frame) {
    return switch (opcode) {
      case Opcodes.GOTO -> Term.TRUE;
      case Opcodes.IFNULL -> frame.pop().test(Null.VALUE::equals);
      case Opcodes.IFNONNULL -> not(frame.pop().test(Null.VALUE::equals));
      case Opcodes.IF_ACMPEQ -> areSame(frame.pop(), frame.pop());
      case Opcodes.IF_ACMPNE -> not(areSame(frame.pop(), frame.pop()));
      default -> {
        Term right = opcode <= Opcodes.IFLE ? Term.constant(0) : frame.pop().term();
        yield compare(opcode, frame.pop().term(), right);
      }
    };
  }

  private static Term compare(int opcode, Term left, Term right) {
    return switch (opcode) {
      case Opcodes.IFEQ, Opcodes.IF_ICMPEQ -> Comparisons.equal(left, right);
      case Opcodes.IFNE, Opcodes.IF_ICMPNE -> not(Comparisons.equal(left, right));
      case Opcodes.IFLT, Opcodes.IF_ICMPLT -> Comparisons.less(left, right);
      case Opcodes.IFGE, Opcodes.IF_ICMPGE -> not(Comparisons.less(left, right));
      case Opcodes.IFGT, Opcodes.IF_ICMPGT -> Comparisons.less(right, left);
      case Opcodes.IFLE, Opcodes.IF_ICMPLE -> not(Comparisons.less(right, left));
      default -> throw new Refusal("it has a subroutine");
    };
  }

  static Term areSame(Value left, Value right) {
    return left.map(one -> right.test(other -> isSame(one, other)));
  }

  private static boolean isSame(Value one, Value other) {
    boolean bothBoxed = one instanceof Value.Boxed && other instanceof Value.Boxed;
    boolean unsure =
        one instanceof Instance first && other instanceof Instance second && first.mayBe(second);
    if (bothBoxed || unsure || (one instanceof Value.Lambda && other instanceof Value.Lambda)) {
      throw new Refusal("it compares objects with ==, not with equals");
    }
    return one.equals(other);
  }
}
