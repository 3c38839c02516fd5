package dev.weir.engine.catalyst.lift.terms;

import static dev.weir.engine.catalyst.lift.terms.Logic.and;
import static dev.weir.engine.catalyst.lift.terms.Logic.not;
import static org.apache.spark.sql.types.DataTypes.BooleanType;

import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Java's comparisons, in the forms of SQL's that a file's reader can act on. */
public final class Comparisons {
  private static final int LARGEST_TABLE = 64;

  private Comparisons() {}

  /** Returns a number with the sign of the comparison, or {@code unordered} if either is NaN. */
  public static Term compare(Term left, Term right, int unordered) {
    return Term.of(Op.COMPARE, DataTypes.IntegerType, unordered, List.of(left, right));
  }

  public static Term less(Term left, Term right) {
    if (isSign(left, right)) {
      return isNegative(left.operand(0), left.operand(1), left.detail(), -1);
    }
    if (isSign(right, left)) {
      return isNegative(right.operand(1), right.operand(0), right.detail(), 1);
    }
    return left.isFloating()
        ? and(before(left, right), areOrdered(left, right))
        : simplified(left, right, Comparisons::less, Op.LESS);
  }

  private static Term atMost(Term low, Term high) {
    return and(not(low.isFloating() ? before(high, low) : less(high, low)), areOrdered(low, high));
  }

  public static Term equal(Term left, Term right) {
    if (left.isConstant() && !right.isConstant()) {
      return equal(right, left);
    }
    if (isSign(left, right)) {
      return equal(left.operand(0), left.operand(1));
    }
    if (left.equals(right)) {
      return not(isNan(left));
    }
    if (left.isFloating() && !right.isNumber(value -> value < 0 || value > 0)) {
      // From an equality the optimizer would put one side for the other, and lose a zero's sign.
      return and(atMost(left, right), not(before(left, right)));
    }
    return simplified(left, right, Comparisons::equal, Op.EQUAL);
  }

  public static Term isNan(Term value) {
    if (value.op() == Op.CAST) {
      return isNan(value.operand(0));
    }
    return value.isFloating() ? Term.of(Op.IS_NAN, BooleanType, value) : Term.FALSE;
  }

  /** Tells whether a number lies outside these bounds, which are themselves within. */
  public static Term isOutside(Term value, Term least, Term greatest) {
    return Logic.or(less(value, least), less(greatest, value));
  }

  private static Term areOrdered(Term left, Term right) {
    return and(not(isNan(left)), not(isNan(right)));
  }

  /** Parquet's filters tell the two zeros apart, so the number next to them stands in. */
  private static Term before(Term left, Term right) {
    Term least =
        left.is(DataTypes.FloatType)
            ? Term.constant(Float.MIN_VALUE)
            : Term.constant(Double.MIN_VALUE);
    if (right.isNumber(value -> value == 0)) {
      return not(Term.of(Op.LESS, BooleanType, Arithmetic.negate(least), left));
    }
    return left.isNumber(value -> value == 0)
        ? not(Term.of(Op.LESS, BooleanType, right, least))
        : Term.of(Op.LESS, BooleanType, left, right);
  }

  private static boolean isSign(Term value, Term zero) {
    if (value.op() != Op.COMPARE || !zero.isNumber(number -> number == 0)) {
      return false;
    }
    // Bytes sort as UTF-16 units do where one side is ASCII.
    return !value.operand(0).is(DataTypes.StringType)
        || value.operands().stream().anyMatch(Texts::isAsciiConstant);
  }

  private static Term isNegative(Term left, Term right, @Nullable Object unordered, int negative) {
    return Objects.equals(unordered, negative) ? not(atMost(right, left)) : less(left, right);
  }

  private static Term simplified(Term left, Term right, BinaryOperator<Term> test, Op op) {
    if (right.isConstant() && isTable(left)) {
      return Logic.choose(
          left.operand(0), test.apply(left.operand(1), right), test.apply(left.operand(2), right));
    }
    if (left.isConstant() && isTable(right)) {
      return Logic.choose(
          right.operand(0), test.apply(left, right.operand(1)), test.apply(left, right.operand(2)));
    }
    if (left.op() == Op.NARROW || right.op() == Op.NARROW) {
      return test.apply(
          Arithmetic.cast(left, DataTypes.LongType), Arithmetic.cast(right, DataTypes.LongType));
    }
    return Term.of(op, BooleanType, left, right);
  }

  /** Tells whether it only picks among a few constants, as a boolean on the JVM's stack does. */
  private static boolean isTable(Term value) {
    return value.op() == Op.IF && constantsIn(value, LARGEST_TABLE) <= LARGEST_TABLE;
  }

  private static int constantsIn(Term value, int most) {
    if (value.op() != Op.IF || most <= 0) {
      return value.isConstant() ? 1 : LARGEST_TABLE + 1;
    }
    int first = constantsIn(value.operand(1), most - 1);
    return first > most ? first : first + constantsIn(value.operand(2), most - first);
  }
}
