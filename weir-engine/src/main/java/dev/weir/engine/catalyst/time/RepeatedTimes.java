package dev.weir.engine.catalyst.time;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Code;
import dev.weir.engine.catalyst.nodes.ExpressionNode;
import dev.weir.engine.runtime.FastPaths;
import dev.weir.engine.runtime.RecentResults;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.DateFormatClass;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FromUnixTime;
import org.apache.spark.sql.catalyst.expressions.GetTimestamp;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Parses or formats a time once for neighbouring rows that share it, as events of one second and
 * rows of one window do. Either takes longer than all else that such a row needs.
 */
public final class RepeatedTimes extends ExpressionNode {
  /** Holds the conversion where Catalyst does not take it for a child. */
  public record Conversion(Expression function) implements Serializable {}

  private final Expression time;
  private final Conversion conversion;
  private transient @Nullable RecentResults recent;

  public RepeatedTimes(Expression time, Conversion conversion) {
    super(time, conversion);
    this.time = time;
    this.conversion = conversion;
  }

  /** Rewrites a finished plan, so that the optimizer has seen the plain expressions. */
  public static final class Remember extends Rule<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
      return !FastPaths.areOn()
          ? plan
          : plan.transformUp(
              partial(node ->
                  node instanceof ProjectExec || node instanceof FilterExec
                      ? (SparkPlan) node.transformExpressionsUp(partial(RepeatedTimes::remembering))
                      : node));
    }
  }

  private static Expression remembering(Expression expression) {
    boolean converts =
        expression instanceof DateFormatClass
            || expression instanceof GetTimestamp
            || expression instanceof FromUnixTime
            || (expression instanceof Cast cast
                && cast.child().dataType().equals(DataTypes.StringType)
                && cast.dataType() instanceof DatetimeType);
    List<Expression> arguments = new ArrayList<>(list(expression.children()));
    if (!converts || !arguments.stream().skip(1).allMatch(Literal.class::isInstance)) {
      return expression;
    }
    Expression time = arguments.set(0, new BoundReference(0, arguments.get(0).dataType(), false));
    return new RepeatedTimes(time, new Conversion(expression.withNewChildren(seq(arguments))));
  }

  @Override
  public Seq<Expression> children() {
    return seq(List.of(time));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new RepeatedTimes(children.head(), conversion);
  }

  @Override
  public DataType dataType() {
    return conversion.function.dataType();
  }

  @Override
  public boolean nullable() {
    return time.nullable() || conversion.function.nullable();
  }

  @Override
  public boolean stateful() {
    return true;
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    recent = recent == null ? new RecentResults(conversion.function) : recent;
    Object value = time.eval(input);
    return value == null ? null : recent.of(value);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    String results =
        Code.field(
            context,
            RecentResults.class,
            "new %s(%s)"
                .formatted(
                    RecentResults.class.getName(),
                    context.addReferenceObj(
                        "conversion", conversion.function, Expression.class.getName())));
    ExprCode value = time.genCode(context);
    return Code.of(
        result,
        "%s\n%sif (!%s) {\n%s}"
            .formatted(
                value.code(),
                Code.declareNull(result, dataType()),
                value.isNull(),
                Code.assignBoxed(
                    context,
                    result,
                    dataType(),
                    "%s.of(%s)".formatted(results, Code.boxed(value, time.dataType())))));
  }

  @Override
  public String toString() {
    return conversion
        .function
        .transformUp(partial(part -> part instanceof BoundReference ? time : part))
        .toString();
  }
}
