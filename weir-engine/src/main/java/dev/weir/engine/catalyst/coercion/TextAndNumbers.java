package dev.weir.engine.catalyst.coercion;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.QueryException;
import dev.weir.engine.runtime.SqlPlace;
import dev.weir.engine.runtime.TextNumbers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.TypeCoercionRule;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.PartialFunction;

/**
 * Gives operators that mix text and numbers the value that the text spells. It runs before Spark's
 * ANSI rules, which would cast '1.5' to a bigint and fail, and so would {@code col = ''}.
 */
public final class TextAndNumbers extends Rule<LogicalPlan> implements TypeCoercionRule {
  private static final int MOST_DECIMAL_DIGITS = 38;

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return TypeCoercionRule.super.apply(plan);
  }

  @Override
  public PartialFunction<Expression, Expression> transform() {
    return partial(TextAndNumbers::rewrite);
  }

  private static Expression rewrite(Expression expression) {
    if ((expression instanceof Sum || expression instanceof Average)
        && expression.childrenResolved()
        && isText(expression.children().head())) {
      return expression.mapChildren(
          text -> new ExactNumber(text, DataTypes.DoubleType, ExactNumber.Use.OPERAND));
    }
    if (!(expression instanceof BinaryOperator || expression instanceof In)
        || !expression.childrenResolved()) {
      return expression;
    }
    if (expression instanceof In in) {
      return membership(in);
    }
    BinaryOperator operator = (BinaryOperator) expression;
    if (operator instanceof BinaryComparison comparison) {
      return comparison(comparison);
    }
    boolean arithmetic =
        operator instanceof Add
            || operator instanceof Subtract
            || operator instanceof Multiply
            || operator instanceof Divide
            || operator instanceof Remainder
            || operator instanceof Pmod;
    List<Expression> operands = list(operator.children());
    return arithmetic
            && operands.stream().anyMatch(TextAndNumbers::isText)
            && operands.stream().allMatch(operand -> isText(operand) || isNumber(operand))
        ? arithmetic(operator)
        : operator;
  }

  private static Expression arithmetic(Expression operator) {
    List<Expression> operands =
        list(operator.children()).stream()
            .map(operand -> spelledNumber(operand, DataTypes.LongType))
            .toList();
    if (operands.stream().noneMatch(TextAndNumbers::isText)) {
      return operator.withNewChildren(seq(operands));
    }
    UnaryOperator<Expression> exact =
        operand ->
            isText(operand) || operand.dataType() instanceof LongType
                ? new ExactNumber(operand, DataTypes.DoubleType, ExactNumber.Use.OPERAND)
                : operand;
    return operator.withNewChildren(seq(operands.stream().map(exact).toList()));
  }

  private static Expression comparison(BinaryComparison comparison) {
    Expression left = comparison.left();
    Expression right = comparison.right();
    if (!mixes(left, right)) {
      return comparison;
    }
    Expression typed = isText(left) ? right : left;
    boolean equality = comparison instanceof EqualTo || comparison instanceof EqualNullSafe;
    if (isBlankLiteral(isText(left) ? left : right) && !equality) {
      throw new QueryException(
          SqlPlace.of(comparison.origin()),
          "blank text cannot be ordered against a value of type %s; is a variable empty?"
              .formatted(typed.dataType().simpleString()));
    }
    if (!isNumber(typed)) {
      Expression nullOrFalse =
          new And(new IsNull(typed), Literal.create(null, DataTypes.BooleanType));
      return comparison instanceof EqualTo ? nullOrFalse : Literal.FalseLiteral();
    }
    // A constant becomes a number, so that the comparison is pushed down like any other.
    List<Expression> operands =
        List.of(spelledNumber(left, typed.dataType()), spelledNumber(right, typed.dataType()));
    if (operands.stream().noneMatch(TextAndNumbers::isText)) {
      return ((Expression) comparison).withNewChildren(seq(operands));
    }
    if (comparison instanceof EqualNullSafe) {
      return new Coalesce(
          seq(
              List.of(
                  new TextComparison("=", left, right),
                  new And(new IsNull(left), new IsNull(right)))));
    }
    return new TextComparison(comparison.symbol(), left, right);
  }

  private static Expression membership(In in) {
    Expression value = in.value();
    List<Expression> items = list(in.list());
    if (items.stream().noneMatch(item -> mixes(value, item))) {
      return in;
    }
    List<Expression> plain = new ArrayList<>();
    List<Expression> tests = new ArrayList<>();
    for (Expression item : items) {
      Expression converted = isNumber(value) ? spelledNumber(item, value.dataType()) : item;
      if (mixes(value, converted)) {
        tests.add(comparison(new EqualTo(value, converted)));
      } else {
        plain.add(converted);
      }
    }
    if (!plain.isEmpty()) {
      tests.add(new In(value, seq(plain)));
    }
    return anyOf(tests);
  }

  /** Balanced, since a list may have thousands of items. */
  private static Expression anyOf(List<Expression> tests) {
    int half = tests.size() / 2;
    return half == 0
        ? tests.get(0)
        : new Or(anyOf(tests.subList(0, half)), anyOf(tests.subList(half, tests.size())));
  }

  private static boolean mixes(Expression left, Expression right) {
    Expression text = isText(left) ? left : right;
    Expression other = isText(left) ? right : left;
    boolean neverBlank =
        other.dataType() instanceof DatetimeType || other.dataType() instanceof BooleanType;
    return isText(text) && (isNumber(other) || (neverBlank && isBlankLiteral(text)));
  }

  /** Returns a text literal as the number it spells, and anything else unchanged. */
  private static Expression spelledNumber(Expression operand, DataType beside) {
    if (!(operand instanceof Literal literal && literal.value() instanceof UTF8String text)) {
      return operand;
    }
    try {
      BigDecimal number = new BigDecimal(text.toString().strip());
      if (beside instanceof FloatType || beside instanceof DoubleType) {
        return Expressions.literal(
            beside instanceof FloatType
                ? (Object) number.floatValue()
                : (Object) number.doubleValue());
      }
      if (number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE) {
        return Expressions.literal(number.longValue());
      }
      return number.scale() >= 0
              && Math.max(number.precision(), number.scale()) <= MOST_DECIMAL_DIGITS
          ? Expressions.literal(number)
          : operand;
    } catch (NumberFormatException noNumber) {
      return operand;
    }
  }

  private static boolean isBlankLiteral(Expression operand) {
    return operand instanceof Literal literal
        && literal.value() instanceof UTF8String text
        && TextNumbers.isBlank(text);
  }

  private static boolean isText(Expression operand) {
    return operand.dataType() instanceof StringType;
  }

  private static boolean isNumber(Expression operand) {
    return operand.dataType() instanceof NumericType;
  }
}
