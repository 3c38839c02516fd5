package dev.weir.engine.catalyst.lift.terms;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.lift.JvmMath;
import dev.weir.engine.runtime.lift.JvmText;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.BitwiseOr;
import org.apache.spark.sql.catalyst.expressions.BitwiseXor;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Chr;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.NumericEvalContext;
import org.apache.spark.sql.catalyst.expressions.OctetLength;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.ShiftLeft;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.ShiftRightUnsigned;
import org.apache.spark.sql.catalyst.expressions.Sqrt;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.UnixDate;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;

/** Gives each operation its Catalyst expression: Spark's own, wherever that is exactly equal. */
public final class Translation {
  /** Integers wrap around, and nothing throws, whatever the session's ANSI setting. */
  public static final NumericEvalContext WRAPPING = new NumericEvalContext(EvalMode.LEGACY(), true);

  private Translation() {}

  static Expression constant(Term term) {
    Object value = term.detail();
    return Objects.equals(value, -0.0) || Objects.equals(value, -0.0f)
        ? new NegativeZero(term.type())
        : new Literal(value, term.type());
  }

  static Expression of(Term term, List<Expression> given) {
    if (term.op() == Op.DIRECT) {
      return ((Term.Direct) requireNonNull(term.detail())).on(given);
    }
    List<Expression> operands = given.stream().map(operand -> within(term, operand)).toList();
    Expression left = operands.get(0);
    Expression right = operands.getLast();
    DataType type = term.type();
    return switch (term.op()) {
      case CONSTANT, INPUT, DIRECT -> throw new IllegalArgumentException(term.op().name());
      case IF -> new If(left, fenced(operands.get(1)), fenced(right));
      case NOT -> new Not(left);
      case AND -> testsNullLast(term, right) ? new And(right, left) : new And(left, right);
      case OR -> new Or(left, right);
      case IS_NULL -> new IsNull(left);
      case IS_NAN -> new IsNaN(left);
      case LESS -> new LessThan(left, right);
      case EQUAL -> new EqualTo(left, right);
      case COMPARE -> compare(term, left, right);
      case ADD -> new Add(left, right, WRAPPING);
      case SUBTRACT -> new Subtract(left, right, WRAPPING);
      case MULTIPLY -> new Multiply(left, right, WRAPPING);
      case DIVIDE -> divide(term, left, right);
      case REMAINDER ->
          term.isFloating() && !term.operand(1).isNumber(divisor -> divisor != 0)
              ? Expressions.invoke(JvmMath.class, "remainder", type, operands)
              : new Remainder(left, right, WRAPPING);
      case NEGATE -> new UnaryMinus(left, false);
      case ABS -> new Abs(left, false);
      case MIN ->
          term.isFloating()
              ? Expressions.invoke(Math.class, "min", type, operands)
              : new Least(seq(operands));
      case MAX ->
          term.isFloating()
              ? Expressions.invoke(Math.class, "max", type, operands)
              : new Greatest(seq(operands));
      case SQRT -> new Sqrt(left);
      case BIT_AND -> new BitwiseAnd(left, right);
      case BIT_OR -> new BitwiseOr(left, right);
      case BIT_XOR -> new BitwiseXor(left, right);
      case SHIFT_LEFT -> new ShiftLeft(left, right);
      case SHIFT_RIGHT -> new ShiftRight(left, right);
      case SHIFT_UNSIGNED -> new ShiftRightUnsigned(left, right);
      case CAST, NARROW -> cast(left, type);
      case CONCAT -> new Concat(seq(operands.stream().flatMap(Translation::pieces).toList()));
      case BYTE_COUNT -> new OctetLength(left);
      case STARTS_WITH -> new StartsWith(left, right);
      case ENDS_WITH -> new EndsWith(left, right);
      case CHARACTER -> new Chr(cast(left, DataTypes.LongType));
      case YEAR -> new Year(left);
      case MONTH -> new Month(left);
      case DAY -> new DayOfMonth(left);
      case EPOCH_DAY -> new UnixDate(left);
      case CALL -> {
        Term.Method method = (Term.Method) requireNonNull(term.detail());
        yield Expressions.invoke(method.owner(), method.name(), type, operands);
      }
    };
  }

  /**
   * The optimizer regroups sums and products, across overflow modes and whatever that does to
   * rounding, and skips a cast to float that another follows. It does not see through two minus
   * signs, which cost nothing once compiled.
   */
  static Expression fenced(Expression value) {
    boolean regrouped =
        value instanceof Add
            || value instanceof Multiply
            || (value instanceof Cast && value.dataType().equals(DataTypes.FloatType));
    return regrouped ? negatedTwice(value) : value;
  }

  /** A null is rare, so testing for it first spares a branch that the processor cannot foresee. */
  private static boolean testsNullLast(Term both, Expression last) {
    return last instanceof IsNull test
        && test.child() instanceof Attribute
        && both.parts().stream().noneMatch(part -> part.op() == Op.DIRECT);
  }

  private static Expression within(Term term, Expression operand) {
    if (!term.isFloating() || term.op() == Op.IF || !(operand.dataType() instanceof NumericType)) {
      return operand;
    }
    if (operand instanceof If) {
      // Folded into its branches, this could give 0.0 and -0.0, which pass for the same.
      return negatedTwice(operand);
    }
    boolean chained =
        (term.op() == Op.ADD && operand instanceof Add)
            || (term.op() == Op.MULTIPLY && operand instanceof Multiply)
            || (term.op() == Op.CAST && operand instanceof Cast);
    return chained ? fenced(operand) : operand;
  }

  private static Expression negatedTwice(Expression value) {
    return new UnaryMinus(new UnaryMinus(value, false), false);
  }

  /** Spark's own division gives null for a zero. */
  private static Expression divide(Term term, Expression left, Expression right) {
    if (term.is(DataTypes.LongType) || (!term.isFloating() && term.operand(1).isConstant())) {
      Expression quotient =
          new IntegralDivide(
              cast(left, DataTypes.LongType), cast(right, DataTypes.LongType), WRAPPING);
      return cast(quotient, term.type());
    }
    return term.is(DataTypes.DoubleType) && term.operand(1).isNumber(divisor -> divisor != 0)
        ? new Divide(left, right, WRAPPING)
        : Expressions.invoke(JvmMath.class, "divide", term.type(), List.of(left, right));
  }

  private static Expression compare(Term term, Expression left, Expression right) {
    Term compared = term.operand(0);
    if (compared.isFloating()) {
      List<Expression> arguments =
          List.of(
              cast(fenced(left), DataTypes.DoubleType),
              cast(fenced(right), DataTypes.DoubleType),
              new Literal(term.detail(), term.type()));
      return Expressions.invoke(JvmMath.class, "compare", term.type(), arguments);
    }
    List<Expression> arguments = List.of(left, right);
    if (compared.is(DataTypes.DateType)) {
      return Expressions.invoke(JvmMath.class, "compareDates", term.type(), arguments);
    }
    Class<?> owner =
        compared.is(DataTypes.StringType)
            ? JvmText.class
            : compared.is(DataTypes.LongType) ? Long.class : Integer.class;
    return Expressions.invoke(owner, "compare", term.type(), arguments);
  }

  private static Stream<Expression> pieces(Expression text) {
    return text instanceof Concat ? list(text.children()).stream() : Stream.of(text);
  }

  private static Expression cast(Expression value, DataType type) {
    return value.dataType().equals(type)
        ? value
        : new Cast(value, type, scala.Option.empty(), EvalMode.LEGACY());
  }
}
