package dev.weir.engine.catalyst.kafka;

import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/**
 * Drops the fields of a Kafka value that the query does not use. Spark's column pruning has pushed
 * a projection down as far as the filters on the decoded fields.
 *
 * <pre>
 * Project a                            Project a
 *   Filter b > 0                 =>      Filter b > 0
 *     Generate decode(a, b, c)             Generate decode(a, b)
 * </pre>
 *
 * <p>With a side path every field is decoded, so that all uses of a topic divert the same events.
 */
public final class PruneValueFields extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.containsPattern(TreePattern.GENERATE())
        ? plan.transformDown(
            partial(node -> node instanceof Project ? pruneBelow(node, node.references()) : node))
        : plan;
  }

  private static LogicalPlan pruneBelow(LogicalPlan node, AttributeSet used) {
    return node.mapChildren(child -> prune(child, used));
  }

  private static LogicalPlan prune(LogicalPlan node, AttributeSet used) {
    if (node instanceof Filter) {
      return pruneBelow(node, used.$plus$plus(node.references()));
    }
    if (!(node instanceof Generate generate
        && generate.generator() instanceof DecodeValue decode
        && !decode.diverts())) {
      return node;
    }
    StructField[] fields = decode.elementSchema().fields();
    List<Integer> kept =
        IntStream.range(0, fields.length)
            .filter(index -> used.contains(generate.generatorOutput().apply(index)))
            .boxed()
            .toList();
    return new Generate(
        decode.giving(DataTypes.createStructType(kept.stream().map(at -> fields[at]).toList())),
        generate.unrequiredChildIndex(),
        generate.outer(),
        generate.qualifier(),
        seq(kept.stream().map(at -> generate.generatorOutput().apply((int) at)).toList()),
        generate.child());
  }
}
