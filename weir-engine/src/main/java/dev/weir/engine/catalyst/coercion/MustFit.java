package dev.weir.engine.catalyst.coercion;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.ExpressionNode;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Passes a value on unchanged if a column's type holds it exactly, and fails if not. */
public final class MustFit extends ExpressionNode implements CodegenFallback {
  private final Expression value;
  private final String column;
  private final DataType type;
  private final String zone;
  private final Expression given;
  private final Expression stored;

  public MustFit(Expression value, String column, DataType type, String zone) {
    super(value, column, type, zone);
    this.value = value;
    this.column = column;
    this.type = type;
    this.zone = zone;
    Expression input = new BoundReference(0, value.dataType(), true);
    // Maps have no equality, and their text has.
    this.given = attempt(input, DataTypes.StringType);
    this.stored = attempt(attempt(attempt(input, type), value.dataType()), DataTypes.StringType);
  }

  private Expression attempt(Expression input, DataType wanted) {
    return new Cast(input, wanted, Option.apply(zone), EvalMode.TRY());
  }

  @Override
  public Seq<Expression> children() {
    return seq(List.of(value));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new MustFit(children.head(), column, type, zone);
  }

  @Override
  public DataType dataType() {
    return value.dataType();
  }

  @Override
  public boolean nullable() {
    return value.nullable();
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    Object result = value.eval(input);
    InternalRow row = new GenericInternalRow(new Object[] {result});
    if (result != null && !given.eval(row).equals(stored.eval(row))) {
      throw new IllegalArgumentException(
          "the column '%s' is %s, which cannot hold the value %s; round or cast it in the query"
              .formatted(column, type.simpleString(), given.eval(row)));
    }
    return result;
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return CodegenFallback.super.doGenCode(context, result);
  }
}
