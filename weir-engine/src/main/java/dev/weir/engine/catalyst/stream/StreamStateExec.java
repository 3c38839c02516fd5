package dev.weir.engine.catalyst.stream;

import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import java.io.IOException;
import scala.collection.immutable.IndexedSeq;
import org.apache.spark.sql.catalyst.InternalRow;
import dev.weir.engine.catalyst.OperatorNode;
import org.apache.spark.rdd.RDD;
import scala.collection.immutable.Seq;
import org.apache.spark.sql.execution.SparkPlan;
import java.io.UncheckedIOException;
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
      return stateful.execute(child().execute());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
