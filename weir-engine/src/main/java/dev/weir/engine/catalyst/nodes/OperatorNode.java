package dev.weir.engine.catalyst.nodes;

import static dev.weir.engine.runtime.Scala.seq;

import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Likewise to {@link ExpressionNode}, for a physical operator with one child. */
public abstract class OperatorNode extends SparkPlan implements Elements {
  private final SparkPlan child;

  /** A task may be sent the operator, but never compares or copies it. */
  private final transient List<Object> elements;

  /** The child is the last of the elements. */
  protected OperatorNode(Object... elements) {
    this.elements = List.of(elements);
    this.child = (SparkPlan) elements[elements.length - 1];
  }

  protected final SparkPlan child() {
    return child;
  }

  @Override
  public final Seq<SparkPlan> children() {
    return seq(List.of(child));
  }

  @Override
  public final List<Object> elements() {
    return elements;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof OperatorNode node && canEqual(node) && elements.equals(node.elements);
  }

  @Override
  public final int hashCode() {
    return elements.hashCode();
  }
}
