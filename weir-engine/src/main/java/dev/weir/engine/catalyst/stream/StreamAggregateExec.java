package dev.weir.engine.catalyst.stream;

import dev.weir.engine.catalyst.OperatorNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Runs a {@link StreamAggregate} for one batch. */
public final class StreamAggregateExec extends OperatorNode {
  private final transient Grouping grouping;
  private final Seq<Attribute> output;

  public StreamAggregateExec(Grouping grouping, Seq<Attribute> output, SparkPlan child) {
    super(grouping, output, child);
    this.grouping = grouping;
    this.output = output;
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
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new StreamAggregateExec(grouping, output, children.head());
  }

  @Override
  public RDD<InternalRow> doExecute() {
    try {
      return grouping.execute(child().execute());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
