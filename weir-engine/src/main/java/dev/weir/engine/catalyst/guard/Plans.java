package dev.weir.engine.catalyst.guard;

import static dev.weir.engine.runtime.Scala.list;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Walks over plans. */
final class Plans {
  private Plans() {}

  /** Returns a node's expressions, and all that they are made of. */
  static Stream<Expression> expressionsOf(LogicalPlan node) {
    return Streams.stream(
        Traverser.<Expression>forTree(expression -> list(expression.children()))
            .depthFirstPreOrder(list(node.expressions())));
  }

  /**
   * Returns whatever a parsed node holds. Its children are not enough: queries and calls also lie
   * in plain fields, such as the rows of "values" and the arguments of a table function.
   */
  static List<Object> partsOf(Object node) {
    List<Object> parts = new ArrayList<>();
    if (node instanceof scala.collection.Iterable<?> items) {
      items.foreach(parts::add);
    } else if (node instanceof scala.Product product) {
      product.productIterator().foreach(parts::add);
    }
    parts.removeIf(Objects::isNull);
    return parts;
  }
}
