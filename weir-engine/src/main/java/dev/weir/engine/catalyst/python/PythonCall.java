package dev.weir.engine.catalyst.python;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.calls.CallNode;
import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.python.BoundPython;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A call of Python on one row. {@link CallInBatches} takes it out of most plans. */
public final class PythonCall extends CallNode {
  private final BoundPython function;

  public PythonCall(BoundPython function, Seq<Expression> arguments) {
    super(function, arguments);
    this.function = function;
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
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new PythonCall(function, children);
  }

  @Override
  public String prettyName() {
    return function.code().function();
  }

  @Override
  public DataType dataType() {
    return function.resultType();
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
    return function.call(Expressions.evaluate(children(), input));
  }

  @Override
  protected String call(CodegenContext context, List<ExprCode> values, ExprCode result) {
    String call = "%s.call(%s)".formatted(Code.reference(context, function), asRow(values));
    return Code.assignBoxed(context, result, dataType(), call);
  }
}
