package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.catalyst.nodes.PlanNode;
import dev.weir.engine.runtime.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Stands in a stream's plan for an operator that Weir runs. Spark takes it for a stateless one. */
public final class StreamState extends PlanNode {
  private final Stateful stateful;
  private final Seq<Attribute> input;
  private final Seq<Attribute> output;

  public StreamState(
      Stateful stateful, Seq<Attribute> input, Seq<Attribute> output, LogicalPlan child) {
    super(stateful, input, output, child);
    this.stateful = stateful;
    this.input = input;
    this.output = output;
  }

  /**
   * Feeds an operator these columns of a plan. Its output has columns of these types, and then a
   * change's symbol and number.
   */
  static StreamState of(
      Stateful stateful, List<Expression> columns, LogicalPlan child, List<DataType> outputTypes) {
    Project input =
        new Project(
            seq(columns.stream().map(column -> Expressions.alias(column, "input")).toList()),
            child);
    List<Attribute> output = new ArrayList<>();
    outputTypes.forEach(type -> output.add(Expressions.attribute("output", type, true)));
    output.add(Expressions.attribute("_op", DataTypes.StringType, false));
    output.add(Expressions.attribute("_change", DataTypes.LongType, false));
    return new StreamState(stateful, input.output(), seq(output), input);
  }

  List<Attribute> changes() {
    return list(output).subList(output.size() - 2, output.size());
  }

  /** Plans these nodes. */
  public static final class Strategy extends SparkStrategy {
    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
      if (!(plan instanceof StreamState node)) {
        return seq(List.of());
      }
      boolean inOrder =
          Scala.each(node.input, Attribute::exprId)
              .equals(Scala.each(node.child().output(), Attribute::exprId));
      SparkPlan input =
          inOrder && node.child() instanceof Union
              ? planLater(node.child())
              : new ProjectExec(seq(list(node.input)), planLater(node.child()));
      return seq(List.of(new StreamStateExec(node.stateful, node.output, input)));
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
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return new StreamState(stateful, input, output, children.head());
  }
}
