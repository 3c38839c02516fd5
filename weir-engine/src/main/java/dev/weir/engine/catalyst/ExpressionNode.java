package dev.weir.engine.catalyst;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * What a Scala case class would give a Catalyst expression. A subclass passes its one public
 * constructor's arguments on, in order, since Catalyst copies and compares nodes by them.
 */
public abstract class ExpressionNode extends Expression implements Serializable {
  private final List<Object> elements;

  protected ExpressionNode(Object... elements) {
    this.elements = List.of(elements);
  }

  @Override
  public final int productArity() {
    return elements.size();
  }

  @Override
  public final Object productElement(int index) {
    return elements.get(index);
  }

  @Override
  public final boolean canEqual(@Nullable Object other) {
    return getClass().isInstance(other);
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
