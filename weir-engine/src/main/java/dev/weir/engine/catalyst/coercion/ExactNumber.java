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
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Converts text, or a long beside it, to a number without changing its value. */
public final class ExactNumber extends ExpressionNode {
  /** What the number is for. */
  public enum Use {
    /** A double; a value that it would round is an error. */
    OPERAND,
    /** A join key; null if no number of the type equals the text. */
    KEY
  }

  private final Expression child;
  private final DataType type;
  private final Use use;
  private final TextNumbers numbers = new TextNumbers(SqlPlace.of(origin()));

  public ExactNumber(Expression child, DataType type, Use use) {
    super(child, type, use);
    this.child = child;
    this.type = type;
    this.use = use;
  }

  @Override
  public Seq<Expression> children() {
    return seq(List.of(child));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new ExactNumber(children.head(), type, use);
  }

  @Override
  public DataType dataType() {
    return type;
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public boolean foldable() {
    return child.foldable();
  }

  @Override
  public boolean nullIntolerant() {
    return true;
  }

  @Override
  public String sql() {
    return child.sql();
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    Object value = child.eval(input);
    if (value instanceof UTF8String text) {
      return use == Use.KEY ? numbers.key(text, type) : (Object) numbers.operand(text);
    }
    return value == null ? null : (Object) numbers.operand((Long) value);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    ExprCode value = child.genCode(context);
    String reader = Code.reference(context, numbers);
    String convert =
        use == Use.KEY
            ? Code.assignBoxed(
                context,
                result,
                type,
                "%s.key(%s, %s)"
                    .formatted(
                        reader,
                        value.value(),
                        context.addReferenceObj("type", type, DataType.class.getName())))
            : "%s = false;\n%s = %s.operand(%s);"
                .formatted(result.isNull(), result.value(), reader, value.value());
    return Code.of(
        result,
        "%s\n%sif (!%s) {\n%s\n}"
            .formatted(value.code(), Code.declareNull(result, type), value.isNull(), convert));
  }
}
