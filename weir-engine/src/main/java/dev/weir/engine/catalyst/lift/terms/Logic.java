package dev.weir.engine.catalyst.lift.terms;

import static dev.weir.engine.catalyst.lift.terms.Term.FALSE;
import static dev.weir.engine.catalyst.lift.terms.Term.TRUE;
import static org.apache.spark.sql.types.DataTypes.BooleanType;

import java.util.List;

/**
 * Conditions. An operand may be null where another decides the result, so only those laws are used
 * that hold for SQL's three values.
 */
public final class Logic {
  private Logic() {}

  public static Term not(Term condition) {
    return condition.op() == Op.NOT
        ? condition.operand(0)
        : Term.of(Op.NOT, BooleanType, condition);
  }

  public static Term and(Term left, Term right) {
    return connect(Op.AND, FALSE, left, right);
  }

  public static Term or(Term left, Term right) {
    return connect(Op.OR, TRUE, left, right);
  }

  private static Term connect(Op op, Term decisive, Term left, Term right) {
    if (left.equals(decisive) || right.equals(decisive)) {
      return decisive;
    }
    Term neutral = op == Op.AND ? TRUE : FALSE;
    if (left.equals(neutral) || left.equals(right)) {
      return right;
    }
    return right.equals(neutral) ? left : Term.of(op, BooleanType, left, right);
  }

  public static Term all(List<Term> conditions) {
    return conditions.stream().reduce(TRUE, Logic::and);
  }

  public static Term isNull(Term value) {
    return Term.of(Op.IS_NULL, BooleanType, value);
  }

  public static Term choose(Term condition, Term yes, Term no) {
    if (condition.isConstant() || yes.equals(no)) {
      return condition.equals(TRUE) ? yes : no;
    }
    if (condition.op() == Op.NOT) {
      return choose(condition.operand(0), no, yes);
    }
    if (yes.equals(TRUE) || yes.equals(FALSE)) {
      return yes.equals(TRUE) ? or(condition, no) : and(not(condition), no);
    }
    if (no.equals(TRUE) || no.equals(FALSE)) {
      return no.equals(TRUE) ? or(not(condition), yes) : and(condition, yes);
    }
    return Term.of(Op.IF, yes.type(), condition, yes, no);
  }

  /** Returns the conditions that must all hold for this one to. */
  public static List<Term> conjuncts(Term condition) {
    List<Term> parts = List.of();
    if (condition.op() == Op.AND) {
      parts = condition.operands();
    } else if (condition.op() == Op.NOT && condition.operand(0).op() == Op.OR) {
      parts = condition.operand(0).operands().stream().map(Logic::not).toList();
    }
    return parts.isEmpty()
        ? List.of(condition)
        : parts.stream().flatMap(part -> conjuncts(part).stream()).distinct().toList();
  }

  /** Returns a condition as the JVM holds it. */
  public static Term asInt(Term condition) {
    return choose(condition, Term.constant(1), Term.constant(0));
  }

  public static Term isSet(Term number) {
    return not(Comparisons.equal(number, Term.constant(0)));
  }
}
