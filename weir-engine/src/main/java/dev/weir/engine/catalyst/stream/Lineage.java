package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;

import dev.weir.engine.catalyst.nodes.Expressions;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.trees.TreeNode;

/** Finds where a plan's columns come from, and whether they are read. */
final class Lineage {
  private Lineage() {}

  /** Returns a plan's nodes, each before its children. */
  static <T extends TreeNode<T>> List<T> nodesOf(T plan) {
    return list(plan.<T>map(node -> node));
  }

  static Optional<Expression> definitionIn(LogicalPlan node, Attribute column) {
    return list(node.expressions()).stream()
        .filter(expression ->
            expression instanceof Alias alias && alias.exprId().equals(column.exprId()))
        .findFirst()
        .map(alias -> alias.children().head());
  }

  /**
   * Tells whether the result depends on a column, other than through one node. Being passed on by a
   * projection does not count.
   */
  @SuppressWarnings("ReferenceEquality") // An equal node elsewhere in the plan is another one.
  static boolean isRead(LogicalPlan root, Attribute column, LogicalPlan except) {
    return root.outputSet().contains(column)
        || root.exists(node -> {
          if (node instanceof Project project) {
            return project
                .projectList()
                .exists(named ->
                    !(named instanceof Attribute)
                        && ((Expression) named).references().contains(column));
          }
          boolean readsWholeRows =
              node instanceof Union || node instanceof Distinct || node instanceof SetOperation;
          return node != except
              && (readsWholeRows ? node.inputSet() : node.references()).contains(column);
        });
  }

  /**
   * Returns nulls in place of a plan's columns other than those that are read, since projections
   * above still pass them on.
   */
  static List<NamedExpression> nullsForOthers(LogicalPlan plan, List<Attribute> read) {
    return list(plan.output()).stream()
        .filter(column -> !read.contains(column))
        .map(unread -> Expressions.inPlaceOf(unread, Literal.create(null, unread.dataType())))
        .toList();
  }
}
