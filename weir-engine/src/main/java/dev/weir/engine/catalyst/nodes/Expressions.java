package dev.weir.engine.catalyst.nodes;

import static dev.weir.engine.runtime.Scala.seq;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Builds and reads Catalyst's expressions, whose Scala constructors lean on default arguments. */
public final class Expressions {
  private Expressions() {}

  public static Alias alias(Expression child, String name, ExprId id) {
    return new Alias(child, name, id, seq(List.of()), scala.Option.empty(), seq(List.of()));
  }

  public static Alias alias(Expression child, String name) {
    return alias(child, name, NamedExpression.newExprId());
  }

  /** Gives a value a column's name, id and metadata, so that whatever read that column reads it. */
  public static NamedExpression inPlaceOf(NamedExpression column, Expression value) {
    return new Alias(
        value,
        column.name(),
        column.exprId(),
        seq(List.of()),
        scala.Option.apply(column.metadata()),
        seq(List.of()));
  }

  /** Likewise for each field of a struct. */
  public static List<NamedExpression> fieldsInPlaceOf(List<Attribute> columns, Expression struct) {
    List<NamedExpression> fields = new ArrayList<>();
    columns.forEach(column ->
        fields.add(
            inPlaceOf(column, new GetStructField(struct, fields.size(), scala.Option.empty()))));
    return fields;
  }

  public static AttributeReference attribute(String name, DataType type, boolean nullable) {
    return new AttributeReference(
        name, type, nullable, Metadata.empty(), NamedExpression.newExprId(), seq(List.of()));
  }

  public static Expression cast(Expression value, DataType type) {
    return DataType.equalsIgnoreNullability(value.dataType(), type)
        ? value
        : new Cast(value, type, scala.Option.apply(SQLConf.get().sessionLocalTimeZone()));
  }

  /** Calls a static method that gives no null, unless an argument is null. */
  public static Expression invoke(
      Class<?> owner, String name, DataType type, List<Expression> arguments) {
    return new StaticInvoke(
        owner, type, name, seq(arguments), seq(List.of()), true, false, true, scala.Option.empty());
  }

  public static Literal literal(Object value) {
    return Literal$.MODULE$.apply(value);
  }

  /** Returns the value where the condition holds, and elsewhere a null without evaluating it. */
  public static Expression onlyWhere(Expression condition, Expression value) {
    return new If(condition, value, Literal.create(null, value.dataType()));
  }

  /** Returns the conditions that must all hold for this one to, in their order. */
  public static List<Expression> conjuncts(Expression condition) {
    return condition instanceof And both
        ? Stream.concat(conjuncts(both.left()).stream(), conjuncts(both.right()).stream()).toList()
        : List.of(condition);
  }

  public static InternalRow evaluate(Seq<Expression> expressions, InternalRow input) {
    @Nullable Object[] values = new Object[expressions.size()];
    Arrays.setAll(values, index -> expressions.apply(index).eval(input));
    return new GenericInternalRow(values);
  }
}
