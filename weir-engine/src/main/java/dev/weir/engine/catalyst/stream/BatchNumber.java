package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.ExpressionNode;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A batch's number. A literal would be written into the generated code, which would then be
 * compiled anew for every batch.
 */
public final class BatchNumber extends ExpressionNode {
  private final long number;

  public BatchNumber(long number) {
    super(number);
    this.number = number;
  }

  @Override
  public Seq<Expression> children() {
    return seq(List.of());
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return this;
  }

  @Override
  public DataType dataType() {
    return DataTypes.LongType;
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public Object eval(InternalRow input) {
    return number;
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return Code.of(
        result,
        "boolean %s = false;\nlong %s = %s.longValue();"
            .formatted(result.isNull(), result.value(), Code.reference(context, number)));
  }
}
