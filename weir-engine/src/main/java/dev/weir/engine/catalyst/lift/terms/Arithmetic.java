package dev.weir.engine.catalyst.lift.terms;

import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;

/** The JVM's arithmetic and conversions. */
public final class Arithmetic {
  private Arithmetic() {}

  /** Returns a small whole number in the type of another term. */
  public static Term like(Term other, int value) {
    return cast(Term.constant(value), other.type());
  }

  public static Term apply(Op op, Term left, Term right) {
    if (isFlag(left) && isFlag(right)) {
      Term first = Logic.isSet(left);
      Term second = Logic.isSet(right);
      if (op == Op.BIT_AND || op == Op.BIT_OR) {
        return Logic.asInt(op == Op.BIT_AND ? Logic.and(first, second) : Logic.or(first, second));
      }
      if (op == Op.BIT_XOR) {
        return Logic.asInt(Logic.choose(second, Logic.not(first), first));
      }
    }
    return Term.of(op, left.type(), left, right);
  }

  private static boolean isFlag(Term value) {
    return value.is(DataTypes.IntegerType)
        && (value.op() == Op.IF ? value.operands().subList(1, 3) : List.of(value))
            .stream().allMatch(leaf -> leaf.isNumber(number -> number == 0 || number == 1));
  }

  public static Term negate(Term value) {
    return value.op() == Op.NEGATE ? value.operand(0) : Term.of(Op.NEGATE, value.type(), value);
  }

  public static Term cast(Term value, DataType type) {
    if (value.is(type)) {
      return value;
    }
    boolean keptItsValue =
        value.op() == Op.NARROW
            || (value.op() == Op.CAST
                && value.type() instanceof IntegralType
                && value.operand(0).type() instanceof IntegralType
                && value.operand(0).type().defaultSize() < value.type().defaultSize());
    return keptItsValue && type instanceof IntegralType && value.operand(0).is(type)
        ? value.operand(0)
        : Term.of(Op.CAST, type, value);
  }

  /** Returns a SQL value as the JVM's stack holds it, where all that is smaller is an int. */
  public static Term widened(Term value) {
    if (value.is(DataTypes.BooleanType)) {
      return Logic.asInt(value);
    }
    return value.is(DataTypes.ByteType) || value.is(DataTypes.ShortType)
        ? cast(value, DataTypes.IntegerType)
        : value;
  }

  /** Undoes {@link #widened}. */
  public static Term narrowed(Term value, DataType type) {
    return type.equals(DataTypes.BooleanType) ? Logic.isSet(value) : cast(value, type);
  }
}
