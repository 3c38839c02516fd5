package dev.weir.engine.catalyst.python;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.OperatorNode;
import dev.weir.engine.runtime.python.BatchedCalls;
import dev.weir.engine.runtime.python.BoundPython;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Runs {@link BatchedCalls}. It reads its child's columns by position. */
public final class PythonExec extends OperatorNode {
  private final BoundPython function;
  private final Attribute result;

  public PythonExec(BoundPython function, Attribute result, SparkPlan child) {
    super(function, result, child);
    this.function = function;
    this.result = result;
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new PythonExec(function, result, children.head());
  }

  private List<Attribute> kept() {
    return list(child().output()).stream().skip(function.arguments().length() + 1L).toList();
  }

  @Override
  public Seq<Attribute> output() {
    return seq(Stream.concat(kept().stream(), Stream.of(result)).toList());
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(result);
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
  public String simpleString(int maxFields) {
    return "%s %s, giving %s".formatted(nodeName(), function.code().function(), result);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    BoundPython called = function;
    List<DataType> keptTypes = kept().stream().map(Attribute::dataType).toList();
    return child()
        .execute()
        .toJavaRDD()
        .<InternalRow>mapPartitions(rows -> new BatchedCalls(called, keptTypes, rows))
        .rdd();
  }
}
