package dev.weir.engine.catalyst.comet;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;

import dev.weir.engine.catalyst.nodes.OperatorNode;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Keeps Comet from an operator that is not {@link Trusted}. It takes one only if it has taken all
 * its inputs, so this node stands between them while its rules run.
 */
public final class Fence extends OperatorNode {
  private static final Set<Class<?>> OPERATORS =
      Set.of(
          ProjectExec.class,
          FilterExec.class,
          ExpandExec.class,
          UnionExec.class,
          SortExec.class,
          TakeOrderedAndProjectExec.class,
          HashAggregateExec.class,
          SortAggregateExec.class,
          BroadcastHashJoinExec.class,
          ShuffledHashJoinExec.class,
          SortMergeJoinExec.class,
          BroadcastExchangeExec.class,
          ShuffleExchangeExec.class);

  public Fence(SparkPlan child) {
    super(child);
  }

  static SparkPlan around(SparkPlan plan, UnaryOperator<SparkPlan> comet) {
    SparkPlan fenced =
        plan.transformUp(partial(node -> isOpen(node) ? node : node.mapChildren(Fence::new)));
    return comet
        .apply(fenced)
        .transformUp(partial(node -> node instanceof Fence fence ? fence.child() : node));
  }

  private static boolean isOpen(SparkPlan node) {
    if (CometRules.isComets(node) || node instanceof AQEShuffleReadExec) {
      return true;
    }
    // The phases of a grouping must agree, as Comet's partial states are not all Spark's.
    boolean computesAlike =
        node instanceof BaseAggregateExec
            ? node.logicalLink().exists(link -> NativeGroupings.isTrusted(link))
            : expressionsOf(node)
                .allMatch(node instanceof BaseJoinExec ? Trusted::skippable : Trusted::expression);
    return OPERATORS.contains(node.getClass())
        && computesAlike
        && node.children().forall(child -> Trusted.columns(list(child.output())));
  }

  /** A partitioning is an expression too, but has no value of its own. */
  private static Stream<Expression> expressionsOf(SparkPlan node) {
    return list(node.expressions()).stream()
        .flatMap(each ->
            each instanceof Partitioning ? list(each.children()).stream() : Stream.of(each));
  }

  @Override
  public Seq<Attribute> output() {
    return child().output();
  }

  @Override
  public Partitioning outputPartitioning() {
    return child().outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return child().outputOrdering();
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new Fence(children.head());
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child().execute();
  }
}
