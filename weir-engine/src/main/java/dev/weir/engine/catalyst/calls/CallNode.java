package dev.weir.engine.catalyst.calls;

import static dev.weir.engine.runtime.Scala.list;
import static java.util.stream.Collectors.joining;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.ExpressionNode;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import scala.collection.immutable.Seq;

/** A call of a user's code that gives one value. Its arguments are the last of the elements. */
public abstract class CallNode extends ExpressionNode {
  private final Seq<Expression> arguments;

  @SuppressWarnings("unchecked")
  protected CallNode(Object... elements) {
    super(elements);
    this.arguments = (Seq<Expression>) elements[elements.length - 1];
  }

  /** Returns the statements that make the call, and set the result unless it is null. */
  protected abstract String call(CodegenContext context, List<ExprCode> values, ExprCode result);

  @Override
  public final Seq<Expression> children() {
    return arguments;
  }

  @Override
  public final String toString() {
    return prettyName() + arguments.mkString("(", ", ", ")");
  }

  @Override
  public final boolean nullable() {
    return true;
  }

  /** Keeps the optimizer from calling it on rows that an earlier filter would have removed. */
  @Override
  public final boolean throwable() {
    return true;
  }

  @Override
  public final ExprCode doGenCode(CodegenContext context, ExprCode result) {
    List<ExprCode> values =
        list(arguments).stream().map(argument -> argument.genCode(context)).toList();
    return Code.of(
        result,
        values.stream().map(value -> value.code() + "\n").collect(joining())
            + Code.declareNull(result, dataType())
            + call(context, values, result));
  }

  /** Returns the code for an array of the arguments' values. */
  protected final String asArray(List<ExprCode> values) {
    return IntStream.range(0, values.size())
        .mapToObj(index -> Code.boxed(values.get(index), arguments.apply(index).dataType()))
        .collect(joining(", ", "new Object[] {", "}"));
  }

  /** Likewise for a row of them. */
  protected final String asRow(List<ExprCode> values) {
    return "new %s(%s)".formatted(GenericInternalRow.class.getName(), asArray(values));
  }
}
