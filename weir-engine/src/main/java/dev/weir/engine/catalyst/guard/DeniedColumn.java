package dev.weir.engine.catalyst.guard;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.access.Access;
import dev.weir.engine.access.DeniedException;
import dev.weir.engine.catalyst.nodes.ExpressionNode;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.runtime.BoxedUnit;

/**
 * Stands in for a column that the user may not read, directly above its table. The values are thus
 * out of every plan's reach, and whatever still needs them after column pruning is refused.
 */
public final class DeniedColumn extends ExpressionNode {
  private final String user;
  private final String name;
  private final DataType type;

  public DeniedColumn(String user, String name, DataType type) {
    super(user, name, type);
    this.user = user;
    this.name = name;
    this.type = type;
  }

  /** Returns those in a plan, its subqueries included. */
  static List<DeniedColumn> in(LogicalPlan plan) {
    List<DeniedColumn> found = new ArrayList<>();
    plan.foreachWithSubqueries(node -> {
      found.addAll(
          Plans.expressionsOf(node)
              .filter(DeniedColumn.class::isInstance)
              .map(DeniedColumn.class::cast)
              .toList());
      return BoxedUnit.UNIT;
    });
    return found;
  }

  static DeniedException refusal(List<DeniedColumn> columns) {
    return new DeniedException(
        columns.get(0).user,
        columns.stream()
            .map(column -> new Access(Access.Kind.READ_COLUMN, column.name))
            .distinct()
            .toList());
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public DataType dataType() {
    return type;
  }

  @Override
  public Object eval(InternalRow row) {
    throw refusal(List.of(this));
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    throw refusal(List.of(this));
  }

  @Override
  public Seq<Expression> children() {
    return seq(List.of());
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return this;
  }

  /** Comes after all of Spark's optimizations, and names every such column that is still needed. */
  public static final class Refuse extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      List<DeniedColumn> needed = in(plan);
      if (!needed.isEmpty()) {
        throw refusal(needed);
      }
      return plan;
    }
  }
}
