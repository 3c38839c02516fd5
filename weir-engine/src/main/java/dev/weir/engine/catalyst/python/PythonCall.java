package dev.weir.engine.catalyst.python;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.ExpressionNode;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.python.BoundPython;
import java.util.List;
import java.util.StringJoiner;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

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

  public UserCode code() {
    return function.code();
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

  /**
   * Spark evaluates a repeated expression ahead, past any And or Or that guards it, unless it has
   * this pattern.
   */
  @Override
  public Seq<scala.Enumeration.Value> nodePatterns() {
    return seq(List.of(TreePattern.LAMBDA_VARIABLE()));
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
