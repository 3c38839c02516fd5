package dev.weir.engine.catalyst.lift.terms;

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

/** The constant -0.0, whose literal the optimizer would take for that of 0.0. */
public final class NegativeZero extends ExpressionNode {
  private final DataType type;

  public NegativeZero(DataType type) {
    super(type);
    this.type = type;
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
    return type;
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public Object eval(InternalRow input) {
    return type.equals(DataTypes.FloatType) ? (Object) (-0.0f) : (Object) (-0.0);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return Code.of(
        result,
        "%s%s = false;\n%s = Math.copySign(0f, -1f);"
            .formatted(Code.declareNull(result, type), result.isNull(), result.value()));
  }

  @Override
  public String toString() {
    return "-0.0";
  }
}
