package dev.weir.engine.catalyst.lift;

import static dev.weir.engine.runtime.Scala.list;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.ExpressionNode;
import dev.weir.engine.runtime.lift.StateProbe;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A call into a lifted aggregate's own code: for one row's value, or for one group's result. */
public final class ProbeCall extends ExpressionNode {
  private final StateProbe probe;
  private final Seq<Expression> arguments;
  private transient StateProbe.@Nullable Instance instance;

  public ProbeCall(StateProbe probe, Seq<Expression> arguments) {
    super(probe, arguments);
    this.probe = probe;
    this.arguments = arguments;
  }

  @Override
  public Seq<Expression> children() {
    return arguments;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new ProbeCall(probe, children);
  }

  @Override
  public String toString() {
    return probe.aggregation().name() + arguments.mkString("(", ", ", ")");
  }

  @Override
  public DataType dataType() {
    return probe.type();
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public boolean stateful() {
    return true;
  }

  @Override
  public boolean throwable() {
    return true;
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    if (instance == null) {
      instance = probe.open();
    }
    return instance.call(list(arguments).stream().map(argument -> argument.eval(input)).toArray());
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    String opened =
        Code.field(context, StateProbe.Instance.class, Code.reference(context, probe) + ".open()");
    StringBuilder code = new StringBuilder();
    List<String> values = new ArrayList<>();
    for (Expression argument : list(arguments)) {
      ExprCode value = argument.genCode(context);
      code.append(value.code()).append('\n');
      values.add(Code.boxed(value, argument.dataType()));
    }
    String call = "%s.call(new Object[] {%s})".formatted(opened, String.join(", ", values));
    return Code.of(
        result,
        code
            + Code.declareNull(result, dataType())
            + Code.assignBoxed(context, result, dataType(), call));
  }
}
