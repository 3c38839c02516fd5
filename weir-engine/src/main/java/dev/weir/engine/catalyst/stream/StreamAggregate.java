package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.exchange.REPARTITION_BY_NUM$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Stands in a stream's plan for a grouping that Weir runs. Spark takes it for a stateless operator.
 */
public final class StreamAggregate extends LogicalPlan {
  private final Grouping grouping;
  private final Seq<Attribute> input;
  private final Seq<Attribute> output;
  private final LogicalPlan child;

  public StreamAggregate(
      Grouping grouping, Seq<Attribute> input, Seq<Attribute> output, LogicalPlan child) {
    this.grouping = grouping;
    this.input = input;
    this.output = output;
    this.child = child;
  }

  /** Plans these nodes. The shuffle is made here, where no rule can drop it for an empty batch. */
  public static final class Strategy extends SparkStrategy {
    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
      if (!(plan instanceof StreamAggregate node)) {
        return seq(List.of());
      }
      List<Attribute> columns = list(node.input);
      Partitioning byKey =
          new HashPartitioning(
              seq(columns.subList(0, node.grouping.phase().keyTypes().size())),
              node.grouping.partitions());
      SparkPlan shuffled =
          new ShuffleExchangeExec(
              byKey,
              new ProjectExec(seq(columns), planLater(node.child)),
              REPARTITION_BY_NUM$.MODULE$,
              scala.Option.empty());
      return seq(List.of(new StreamAggregateExec(node.grouping, node.output, shuffled)));
    }
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public Seq<LogicalPlan> children() {
    return seq(List.of(child));
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return new StreamAggregate(grouping, input, output, children.head());
  }

  private List<Object> elements() {
    return List.of(grouping, input, output, child);
  }

  @Override
  public int productArity() {
    return elements().size();
  }

  @Override
  public Object productElement(int index) {
    return elements().get(index);
  }

  @Override
  public boolean canEqual(@Nullable Object other) {
    return other instanceof StreamAggregate;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StreamAggregate node && elements().equals(node.elements());
  }

  @Override
  public int hashCode() {
    return elements().hashCode();
  }
}
