package dev.weir.engine.catalyst.lift.jvm;

import static dev.weir.engine.catalyst.lift.terms.Arithmetic.apply;
import static dev.weir.engine.catalyst.lift.terms.Comparisons.equal;
import static dev.weir.engine.catalyst.lift.terms.Comparisons.less;

import dev.weir.engine.catalyst.lift.terms.Arithmetic;
import dev.weir.engine.catalyst.lift.terms.Logic;
import dev.weir.engine.catalyst.lift.terms.Op;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.types.Atom;
import dev.weir.engine.runtime.types.ValueType;
import java.util.Set;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** {@link Math} and {@link StrictMath}. */
final class MathMethods {
  /** Spark has some by these names, but with other types, or nulls, or last digits. */
  private static final Set<String> CALLED_AS_THEY_ARE =
      Set.of(
          "sin",
          "cos",
          "tan",
          "asin",
          "acos",
          "atan",
          "atan2",
          "sinh",
          "cosh",
          "tanh",
          "exp",
          "expm1",
          "log",
          "log10",
          "log1p",
          "pow",
          "cbrt",
          "hypot",
          "floor",
          "ceil",
          "rint",
          "round",
          "signum",
          "toRadians",
          "toDegrees",
          "fma",
          "ulp",
          "nextUp",
          "nextDown",
          "IEEEremainder");

  private MathMethods() {}

  static @Nullable Term run(KnownCall call) {
    if (CALLED_AS_THEY_ARE.contains(call.name())) {
      return asItIs(call);
    }
    if (call.arguments().isEmpty()) {
      return null;
    }
    Term left = call.term(0);
    Term right = Arithmetic.cast(call.term(call.arguments().size() - 1), left.type());
    return switch (call.name()) {
      case "abs" -> Term.of(Op.ABS, left.type(), left);
      case "sqrt" -> Term.of(Op.SQRT, left.type(), left);
      case "min" -> apply(Op.MIN, left, right);
      case "max" -> apply(Op.MAX, left, right);
      case "floorDiv", "floorMod" -> floored(call, left, right);
      case "addExact" -> {
        Term sum = apply(Op.ADD, left, right);
        yield unlessSignsDiffer(
            call, sum, apply(Op.BIT_XOR, left, sum), apply(Op.BIT_XOR, right, sum));
      }
      case "subtractExact" -> {
        Term rest = apply(Op.SUBTRACT, left, right);
        yield unlessSignsDiffer(
            call, rest, apply(Op.BIT_XOR, left, right), apply(Op.BIT_XOR, left, rest));
      }
      case "toIntExact" -> Conversions.narrowed(call.route(), left, DataTypes.IntegerType);
      default -> null;
    };
  }

  /** Calls a static method of primitives, which never throws. */
  static Term asItIs(KnownCall call) {
    return Term.call(
        call.owner(),
        call.name(),
        sqlType(Type.getReturnType(call.descriptor())),
        call.arguments().stream().map(Value::term).toArray(Term[]::new));
  }

  private static DataType sqlType(Type primitive) {
    return primitive.equals(Type.CHAR_TYPE)
        ? DataTypes.IntegerType
        : Atom.of(UserCode.load(primitive.getClassName()))
            .flatMap(ValueType::sqlType)
            .orElseThrow();
  }

  private static Term floored(KnownCall call, Term dividend, Term divisor) {
    Term isZero = equal(divisor, Arithmetic.like(divisor, 0));
    call.route().throwsIf(isZero);
    Term safe = Logic.choose(isZero, Arithmetic.like(divisor, 1), divisor);
    return Arithmetic.cast(
        Term.call(Math.class, call.name(), dividend.type(), dividend, safe),
        sqlType(Type.getReturnType(call.descriptor())));
  }

  private static Term unlessSignsDiffer(KnownCall call, Term result, Term signs, Term otherSigns) {
    call.route().throwsIf(less(apply(Op.BIT_AND, signs, otherSigns), Arithmetic.like(result, 0)));
    return result;
  }
}
