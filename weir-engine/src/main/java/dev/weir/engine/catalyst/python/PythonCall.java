package dev.weir.engine.catalyst.python;

import dev.weir.engine.runtime.python.BoundPython;
import dev.weir.engine.catalyst.Code;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import dev.weir.engine.catalyst.ExpressionNode;
import dev.weir.engine.catalyst.Expressions;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import scala.collection.immutable.IndexedSeq;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;
import java.util.StringJoiner;
import static dev.weir.engine.runtime.Scala.list;
/** A call of Python on one row. {@link CallInBatches} takes it out of most plans. */
public final class PythonCall extends ExpressionNode {
  private final BoundPython function;
  private final Seq<Expression> arguments;

  public PythonCall(BoundPython function, Seq<Expression> arguments) {
    super(function, arguments);
    this.function = function;
    this.arguments = arguments;
  }

  static boolean isIn(Expression expression) {
    return expression.exists(PythonCall.class::isInstance);
  }

  BoundPython function() {
    return function;
  }

  @Override
  public Seq<Expression> children() {
    return arguments;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new PythonCall(function, children);
  }

  @Override
  public String prettyName() {
    return function.code().function();
  }

  @Override
  public String toString() {
    return prettyName() + arguments.mkString("(", ", ", ")");
  }

  @Override
  public DataType dataType() {
    return function.resultType();
  }

  @Override
  public boolean nullable() {
    return true;
  }

  /** Keeps the optimizer from calling it on rows that an earlier filter would have removed. */
  @Override
  public boolean throwable() {
    return true;
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    return function.call(Expressions.evaluate(arguments, input));
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    StringBuilder code = new StringBuilder();
    StringJoiner values = new StringJoiner(", ");
    for (Expression argument : list(arguments)) {
      ExprCode value = argument.genCode(context);
      code.append(value.code()).append('\n');
      values.add(Code.boxed(value, argument.dataType()));
    }
    String call =
        "%s.call(new %s(new Object[] {%s}))"
            .formatted(
                Code.reference(context, function), GenericInternalRow.class.getName(), values);
    return Code.of(
        result,
        code
            + Code.declareNull(result, dataType())
            + Code.assignBoxed(context, result, dataType(), call));
  }
}
