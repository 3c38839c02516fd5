package dev.weir.engine.catalyst.coercion;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.ExpressionNode;
import dev.weir.engine.runtime.SqlPlace;
import dev.weir.engine.runtime.TextNumbers;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Compares text with a number by the value that the text spells. Blank text equals no number. */
public final class TextComparison extends ExpressionNode {
  private final String operator;
  private final Expression left;
  private final Expression right;
  private final TextNumbers numbers = new TextNumbers(SqlPlace.of(origin()));

  public TextComparison(String operator, Expression left, Expression right) {
    super(operator, left, right);
    this.operator = operator;
    this.left = left;
    this.right = right;
  }

  boolean isEquality() {
    return operator.equals("=");
  }

  private boolean textFirst() {
    return left.dataType() instanceof StringType;
  }

  Expression text() {
    return textFirst() ? left : right;
  }

  Expression number() {
    return textFirst() ? right : left;
  }

  @Override
  public Seq<Expression> children() {
    return seq(List.of(left, right));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new TextComparison(operator, children.head(), children.last());
  }

  @Override
  public DataType dataType() {
    return DataTypes.BooleanType;
  }

  @Override
  public boolean nullable() {
    return left.nullable() || right.nullable();
  }

  @Override
  public boolean foldable() {
    return left.foldable() && right.foldable();
  }

  @Override
  public boolean nullIntolerant() {
    return true;
  }

  @Override
  public String sql() {
    return "(%s %s %s)".formatted(left.sql(), operator, right.sql());
  }

  @Override
  public String toString() {
    return "(%s %s %s)".formatted(left, operator, right);
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    Object number = number().eval(input);
    if (number == null || !(text().eval(input) instanceof UTF8String text)) {
      return null;
    }
    if (isEquality() && TextNumbers.isBlank(text)) {
      return false;
    }
    int order = compare(text, number) * (textFirst() ? 1 : -1);
    return order == 0 ? operator.endsWith("=") : operator.startsWith(order < 0 ? "<" : ">");
  }

  private int compare(UTF8String text, Object number) {
    if (number instanceof Decimal decimal) {
      return numbers.compare(text, decimal);
    }
    if (number instanceof Double wide) {
      return numbers.compare(text, wide.doubleValue());
    }
    return number instanceof Float narrow
        ? numbers.compare(text, narrow.floatValue())
        : numbers.compare(text, ((Number) number).longValue());
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    ExprCode text = text().genCode(context);
    ExprCode number = number().genCode(context);
    String widened =
        (number().dataType() instanceof IntegralType ? "(long) " : "") + number.value();
    String order =
        "%s.compare(%s, %s)".formatted(Code.reference(context, numbers), text.value(), widened);
    String holds = textFirst() ? order + " " + operator + " 0" : "0 " + operator + " " + order;
    if (isEquality()) {
      holds =
          "!%s.isBlank(%s) && %s == 0".formatted(TextNumbers.class.getName(), text.value(), order);
    }
    return Code.of(
        result,
        "%s\n%s\nboolean %3$s = %4$s || %5$s;\nboolean %6$s = !%3$s && %7$s;"
            .formatted(
                text.code(),
                number.code(),
                result.isNull(),
                text.isNull(),
                number.isNull(),
                result.value(),
                holds));
  }
}
