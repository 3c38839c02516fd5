package dev.weir.engine.catalyst.lift.terms;

import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.types.DataTypes;

/** Leaves out the tests for null that Spark's expressions make by themselves. */
public final class Nulls {
  private static final Set<Op> ABSORBING =
      Sets.immutableEnumSet(Op.DIRECT, Op.IF, Op.AND, Op.OR, Op.IS_NULL, Op.IS_NAN, Op.MIN, Op.MAX);

  private Nulls() {}

  /** Returns the value, or null where the condition holds. */
  public static Term where(Term condition, Term value) {
    List<Term> needed =
        Logic.conjuncts(Logic.not(condition)).stream()
            .map(Logic::not)
            .filter(test -> test.op() != Op.IS_NULL || !passesOn(value, test.operand(0)))
            .toList();
    Term isNull = needed.stream().reduce(Term.FALSE, Logic::or);
    Term nothing = Term.constant(null, value.type());
    return isNull.isConstant() || !value.is(DataTypes.BooleanType)
        ? Logic.choose(isNull, nothing, value)
        : Term.of(Op.IF, value.type(), isNull, nothing, value);
  }

  /** Tells whether a value is null wherever this part of it is. */
  public static boolean passesOn(Term value, Term part) {
    Set<Term> nulls = new HashSet<>(Set.of(part));
    for (Term each : value.parts()) {
      if (!ABSORBING.contains(each.op()) && each.operands().stream().anyMatch(nulls::contains)) {
        nulls.add(each);
      }
    }
    return nulls.contains(value);
  }
}
