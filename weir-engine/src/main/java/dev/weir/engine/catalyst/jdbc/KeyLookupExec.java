package dev.weir.engine.catalyst.jdbc;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.OperatorNode;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Runs a {@link KeyedJoin}. */
public final class KeyLookupExec extends OperatorNode {
  private final transient KeyedJoin join;
  private final Seq<Attribute> output;

  public KeyLookupExec(KeyedJoin join, SparkPlan child) {
    super(join, child);
    this.join = join;
    this.output = join.output();
  }

  /** Plans the joins whose table a stream has marked. */
  public static final class Strategy extends SparkStrategy {
    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
      Optional<KeyedJoin> keyed =
          plan instanceof Join join ? KeyedJoin.ofMarked(join) : Optional.empty();
      return seq(
          keyed.map(join -> new KeyLookupExec(join, planLater(join.stream()))).stream().toList());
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
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new KeyLookupExec(join, children.head());
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return join.lookup(list(child().output())).over(child().execute().toJavaRDD()).rdd();
  }
}
