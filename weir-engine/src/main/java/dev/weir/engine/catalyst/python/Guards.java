package dev.weir.engine.catalyst.python;

import dev.weir.engine.catalyst.nodes.Expressions;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;

/** Conditions under which an expression is evaluated. A guard is never null. */
final class Guards {
  static final Expression ALWAYS = Literal.TrueLiteral();

  private Guards() {}

  static Expression is(Expression condition, boolean value) {
    return new EqualNullSafe(condition, Expressions.literal(value));
  }

  /** Not an And, out of whose second half Spark may take a common part and evaluate it first. */
  static Expression both(Expression first, Expression second) {
    return first.equals(ALWAYS) ? second : new If(first, second, Literal.FalseLiteral());
  }

  /** Returns the value where the guard holds, and elsewhere a null without evaluating it. */
  static Expression only(Expression guard, Expression value) {
    return guard.equals(ALWAYS) ? value : Expressions.onlyWhere(guard, value);
  }

  static Optional<Expression> all(List<Expression> conjuncts) {
    return conjuncts.stream().reduce(And::new);
  }
}
