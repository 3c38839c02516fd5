package dev.weir.engine.catalyst.nodes;

import static dev.weir.engine.runtime.Scala.seq;

import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Likewise to {@link ExpressionNode}, for a logical plan with one child. */
public abstract class PlanNode extends LogicalPlan implements Elements {
  private final List<Object> elements;

  /** The child is the last of the elements. */
  protected PlanNode(Object... elements) {
    this.elements = List.of(elements);
  }

  protected final LogicalPlan child() {
    return (LogicalPlan) elements.getLast();
  }

  @Override
  public final Seq<LogicalPlan> children() {
    return seq(List.of(child()));
  }

  @Override
  public final List<Object> elements() {
    return elements;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof PlanNode node && canEqual(node) && elements.equals(node.elements);
  }

  @Override
  public final int hashCode() {
    return elements.hashCode();
  }
}
