package dev.weir.engine.catalyst.stream;

import dev.weir.engine.catalyst.nodes.OperatorNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Runs a {@link StreamState} for one batch, its shuffle included. */
public final class StreamStateExec extends OperatorNode {
  private final transient Stateful stateful;
  private final Seq<Attribute> output;

  public StreamStateExec(Stateful stateful, Seq<Attribute> output, SparkPlan child) {
    super(stateful, output, child);
    this.stateful = stateful;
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
    return new StreamStateExec(stateful, output, children.head());
  }

  @Override
  public RDD<InternalRow> doExecute() {
    try {
      return stateful.execute(child());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
