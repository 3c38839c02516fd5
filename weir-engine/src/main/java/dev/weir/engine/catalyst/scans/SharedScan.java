package dev.weir.engine.catalyst.scans;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.runtime.FastPaths;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.text.TextFiles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExplodeBase;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.ArrayType;
import scala.collection.immutable.Seq;

/**
 * Reads text files once for the branches of a union that read the same ones, since parsing is most
 * of their cost.
 *
 * <pre>
 * Union                     Project(each column by the branch's number)
 *   steps of 1, scan   to     steps of 2, for its rows only
 *   steps of 2, scan            steps of 1, for its rows only
 *                                 Expand(each row with each branch's number), scan
 * </pre>
 */
public final class SharedScan extends SparkStrategy {
  /** Below this little is saved, and the union's rows keep their order. */
  private static final long FEWEST_BYTES = 1 << 20;

  /** A scan, and the steps above it from the lowest up. */
  record Branch(LogicalPlan plan, LogicalRelation scan, List<LogicalPlan> steps) {
    static Optional<Branch> of(LogicalPlan plan) {
      List<LogicalPlan> steps = new ArrayList<>();
      LogicalPlan node = plan;
      for (;
          node instanceof Project || node instanceof Filter || explodesArray(node);
          node = node.children().head()) {
        steps.add(0, node);
      }
      return node instanceof LogicalRelation scan
              && scan.relation() instanceof HadoopFsRelation files
              && files.fileFormat() instanceof TextFiles
              && files.partitionSchema().isEmpty()
              && scan.output().size() == files.schema().size()
              && files.sizeInBytes() >= FEWEST_BYTES
          ? Optional.of(new Branch(plan, scan, steps))
          : Optional.empty();
    }

    private static boolean explodesArray(LogicalPlan node) {
      return node instanceof Generate generate
          && generate.generator() instanceof ExplodeBase
          && ((Expression) generate.generator()).children().head().dataType() instanceof ArrayType;
    }

    boolean reads(int ordinal) {
      Attribute column = scan.output().apply(ordinal);
      return plan.outputSet().contains(column)
          || steps.stream().anyMatch(step -> step.references().contains(column));
    }

    Object input() {
      HadoopFsRelation files = (HadoopFsRelation) scan.relation();
      return List.of(
          Set.copyOf(List.of(files.inputFiles())),
          files.sizeInBytes(),
          files.fileFormat(),
          files.schema(),
          files.options());
    }
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof Union union) || !FastPaths.areOn()) {
      return seq(List.of());
    }
    Map<Object, List<Branch>> byInput = new LinkedHashMap<>();
    list(union.children())
        .forEach(child ->
            Branch.of(child)
                .ifPresent(branch ->
                    byInput
                        .computeIfAbsent(branch.input(), input -> new ArrayList<>())
                        .add(branch)));
    List<LogicalPlan> children = new ArrayList<>(list(union.children()));
    for (List<Branch> branches : byInput.values()) {
      if (branches.size() > 1) {
        children.set(children.indexOf(branches.get(0).plan), InterleavedBranches.of(branches));
        branches.stream().skip(1).forEach(branch -> children.remove(branch.plan));
      }
    }
    return children.size() == union.children().size()
        ? seq(List.of())
        : seq(List.of(new UnionExec(Scala.each(seq(children), this::planLater))));
  }
}
