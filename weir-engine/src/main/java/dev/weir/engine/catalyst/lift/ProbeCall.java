package dev.weir.engine.catalyst.lift;

import static dev.weir.engine.runtime.Scala.list;

import dev.weir.engine.catalyst.calls.CallNode;
import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.runtime.lift.StateProbe;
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
public final class ProbeCall extends CallNode {
  private final StateProbe probe;
  private transient StateProbe.@Nullable Instance instance;

  public ProbeCall(StateProbe probe, Seq<Expression> arguments) {
    super(probe, arguments);
    this.probe = probe;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new ProbeCall(probe, children);
  }

  @Override
  public String prettyName() {
    return probe.aggregation().name();
  }

  @Override
  public DataType dataType() {
    return probe.type();
  }

  @Override
  public boolean stateful() {
    return true;
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    if (instance == null) {
      instance = probe.open();
    }
    return instance.call(list(children()).stream().map(argument -> argument.eval(input)).toArray());
  }

  @Override
  protected String call(CodegenContext context, List<ExprCode> values, ExprCode result) {
    String opened =
        Code.field(context, StateProbe.Instance.class, Code.reference(context, probe) + ".open()");
    return Code.assignBoxed(
        context, result, dataType(), "%s.call(%s)".formatted(opened, asArray(values)));
  }
}
