package dev.weir.engine.catalyst.nodes;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** An expression whose subclass passes on its {@link Elements}. */
public abstract class ExpressionNode extends Expression implements Serializable, Elements {
  private final List<Object> elements;

  protected ExpressionNode(Object... elements) {
    this.elements = List.of(elements);
  }

  @Override
  public final List<Object> elements() {
    return elements;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof ExpressionNode node && canEqual(node) && elements.equals(node.elements);
  }

  @Override
  public final int hashCode() {
    return elements.hashCode();
  }
}
