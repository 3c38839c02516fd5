package dev.weir.engine.catalyst;

import static dev.weir.engine.runtime.Scala.seq;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Builds the Catalyst expressions whose Scala constructors lean on default arguments. */
public final class Expressions {
  private Expressions() {}

  public static Alias alias(Expression child, String name, ExprId id) {
    return new Alias(child, name, id, seq(List.of()), scala.Option.empty(), seq(List.of()));
  }

  public static AttributeReference attribute(String name, DataType type, boolean nullable) {
    return new AttributeReference(
        name, type, nullable, Metadata.empty(), NamedExpression.newExprId(), seq(List.of()));
  }

  public static Literal literal(Object value) {
    return Literal$.MODULE$.apply(value);
  }

  static InternalRow evaluate(Seq<Expression> expressions, InternalRow input) {
    @Nullable Object[] values = new Object[expressions.size()];
    Arrays.setAll(values, index -> expressions.apply(index).eval(input));
    return new GenericInternalRow(values);
  }
}
