package dev.weir.engine.catalyst.calls;

import static dev.weir.engine.runtime.Scala.seq;
import static java.util.stream.Collectors.joining;

import dev.weir.engine.catalyst.nodes.ExpressionNode;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A value whose column, if a query leaves it unnamed, is called after the call that it came from.
 */
public final class ShownAs extends ExpressionNode {
  private final String call;
  private final Expression value;

  public ShownAs(String call, Expression value) {
    super(call, value);
    this.call = call;
    this.value = value;
  }

  public static Call.Resolved of(Call call, Expression value) {
    String arguments =
        call.arguments().stream()
            .map(argument ->
                org.apache.spark.sql.catalyst.util.package$.MODULE$.toPrettySQL(argument, false))
            .collect(joining(", ", "(", ")"));
    return call.to(new ShownAs(call.function() + arguments, value));
  }

  @Override
  public Seq<Expression> children() {
    return seq(List.of(value));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new ShownAs(call, children.head());
  }

  @Override
  public String sql() {
    return call;
  }

  @Override
  public String toString() {
    return value.toString();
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
    return value.eval(input);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return value.genCode(context);
  }
}
