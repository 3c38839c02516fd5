package dev.weir.engine.catalyst.comet;

import static dev.weir.engine.runtime.Scala.list;

import java.math.MathContext;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.BitwiseOr;
import org.apache.spark.sql.catalyst.expressions.BitwiseXor;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.DivModLike;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;

/**
 * What Comet computes exactly as Spark does. It can do more, but its compatibility guide lists
 * differences for time zones, patterns, nested values, text casts and the order of zeros and NaNs.
 */
final class Trusted {
  private static final Set<Class<?>> ALWAYS =
      Set.of(
          AttributeReference.class,
          Alias.class,
          Literal.class,
          SortOrder.class,
          And.class,
          Or.class,
          Not.class,
          IsNull.class,
          IsNotNull.class,
          IsNaN.class,
          If.class,
          CaseWhen.class,
          Coalesce.class,
          EqualTo.class,
          EqualNullSafe.class,
          LessThan.class,
          LessThanOrEqual.class,
          GreaterThan.class,
          GreaterThanOrEqual.class,
          Add.class,
          Subtract.class,
          Multiply.class,
          Divide.class,
          UnaryMinus.class,
          Abs.class,
          BitwiseAnd.class,
          BitwiseOr.class,
          BitwiseXor.class,
          UnscaledValue.class,
          MakeDecimal.class,
          NormalizeNaNAndZero.class,
          KnownFloatingPointNormalized.class,
          StartsWith.class,
          EndsWith.class,
          Contains.class,
          Concat.class,
          Count.class,
          Sum.class,
          Average.class,
          AggregateExpression.class);

  private static final Set<Class<?>> UNLESS_FLOATING =
      Set.of(
          In.class,
          InSet.class,
          Min.class,
          Max.class,
          Least.class,
          Greatest.class,
          Remainder.class,
          IntegralDivide.class);

  private static final Set<DataType> PLAIN_TYPES =
      Set.of(
          DataTypes.BooleanType,
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.FloatType,
          DataTypes.DoubleType,
          DataTypes.StringType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType);

  private Trusted() {}

  static boolean type(DataType type) {
    return type instanceof DecimalType || PLAIN_TYPES.contains(type);
  }

  static boolean columns(List<Attribute> columns) {
    return columns.stream().allMatch(column -> type(column.dataType()));
  }

  /** For an expression that Spark computes for every row. */
  static boolean expression(Expression expression) {
    return isTrusted(expression, false);
  }

  /** For one that Spark may skip. Comet computes whole columns, and would fail on a skipped row. */
  static boolean skippable(Expression expression) {
    return isTrusted(expression, true);
  }

  private static boolean isTrusted(Expression expression, boolean skippable) {
    if (!type(expression.dataType())
        || !isKnown(expression)
        || (skippable && canFail(expression))) {
      return false;
    }
    if (expression instanceof PlanExpression<?>) {
      return true;
    }
    List<Expression> parts = list(expression.children());
    for (int index = 0; index < parts.size(); index++) {
      if (!isTrusted(parts.get(index), skippable || onlySparkSkips(expression, index))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Spark stops at the operand that settles the result, such as a null. Comet only keeps to
   * branches.
   */
  private static boolean onlySparkSkips(Expression parent, int index) {
    if (parent instanceof AggregateExpression call) {
      return call.filter().isDefined();
    }
    return !(parent instanceof If || parent instanceof CaseWhen)
        && (index > 0 || parent instanceof DivModLike);
  }

  private static boolean isKnown(Expression expression) {
    if (expression instanceof Cast cast) {
      return keepsValue(cast.child().dataType(), cast.dataType());
    }
    if (expression instanceof Like like) {
      return like.right() instanceof Literal pattern
          && !pattern.toString().contains("\\")
          && like.escapeChar() == '\\';
    }
    if (expression instanceof Substring text) {
      return text.pos() instanceof Literal start
          && start.value() instanceof Integer position
          && position > 0
          && text.len() instanceof Literal;
    }
    if (expression instanceof Year
        || expression instanceof Month
        || expression instanceof DayOfMonth
        || expression instanceof Length) {
      return true;
    }
    if ((expression instanceof UnaryMinus || expression instanceof Abs)
        && expression.dataType() instanceof DecimalType decimal) {
      // Spark rounds a longer one when it changes its sign.
      return decimal.precision() <= MathContext.DECIMAL128.getPrecision();
    }
    if (UNLESS_FLOATING.contains(expression.getClass())) {
      return !isFloating(expression.children().head().dataType())
          && !(expression instanceof In in && in.list().isEmpty());
    }
    return ALWAYS.contains(expression.getClass())
        || expression instanceof ScalarSubquery
        || expression instanceof org.apache.spark.sql.execution.ScalarSubquery;
  }

  private static boolean keepsValue(DataType from, DataType to) {
    if (from instanceof IntegralType) {
      return to instanceof NumericType;
    }
    return from.equals(to)
        || (from instanceof FloatType && to instanceof DoubleType)
        || (from instanceof DecimalType && to instanceof DecimalType);
  }

  private static boolean canFail(Expression expression) {
    DataType type = expression.dataType();
    if (expression instanceof Cast cast) {
      return cast.ansiEnabled() && !Cast.canUpCast(cast.child().dataType(), type);
    }
    if (expression instanceof BinaryArithmetic arithmetic) {
      boolean mayDivideByZero =
          expression instanceof DivModLike
              && !(arithmetic.right() instanceof Literal divisor
                  && divisor.value() != null
                  && Double.parseDouble(divisor.value().toString()) > 0);
      boolean mayOverflow =
          type instanceof DecimalType decimal
              ? decimal.precision() == DecimalType.MAX_PRECISION()
              : type instanceof IntegralType
                  && (expression instanceof Add
                      || expression instanceof Subtract
                      || expression instanceof Multiply);
      return arithmetic.failOnError() && (mayDivideByZero || mayOverflow);
    }
    return type instanceof IntegralType
        && ((expression instanceof UnaryMinus minus && minus.failOnError())
            || (expression instanceof Abs abs && abs.failOnError()));
  }

  private static boolean isFloating(DataType type) {
    return type instanceof FloatType || type instanceof DoubleType;
  }

  static boolean expressionsOf(LogicalPlan node) {
    return node.expressions().forall(Trusted::expression);
  }
}
