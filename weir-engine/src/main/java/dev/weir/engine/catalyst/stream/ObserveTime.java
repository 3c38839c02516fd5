package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.ExpressionNode;
import dev.weir.engine.runtime.stream.NewestTimes;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A condition that always holds, and notes each row's event time on the way. */
public final class ObserveTime extends ExpressionNode {
  private final Expression time;
  private final Expression origin;
  private final NewestTimes newest;

  public ObserveTime(Expression time, Expression origin, NewestTimes newest) {
    super(time, origin, newest);
    this.time = time;
    this.origin = origin;
    this.newest = newest;
  }

  @Override
  public Seq<Expression> children() {
    return seq(List.of(time, origin));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new ObserveTime(children.head(), children.last(), newest);
  }

  @Override
  public DataType dataType() {
    return DataTypes.BooleanType;
  }

  @Override
  public boolean nullable() {
    return false;
  }

  /**
   * Keeps later filters from being moved beneath it, where they would hide rows from the watermark.
   */
  @Override
  public boolean deterministic() {
    return false;
  }

  @Override
  public Object eval(InternalRow input) {
    if (time.eval(input) instanceof Long micros) {
      newest.observer().observe((Long) origin.eval(input), micros);
    } else {
      newest.observer().observeNull();
    }
    return true;
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    ExprCode value = time.genCode(context);
    ExprCode from = origin.genCode(context);

    return Code.of(
        result,
        """
        %s
        %s
        if (%s) %4$s.observeNull(); else %4$s.observe(%5$s, %6$s);
        boolean %7$s = false;
        boolean %8$s = true;
        """
            .formatted(
                value.code(),
                from.code(),
                value.isNull(),
                Code.field(
                    context,
                    NewestTimes.Observer.class,
                    Code.reference(context, newest) + ".observer()"),
                from.value(),
                value.value(),
                result.isNull(),
                result.value()));
  }
}
