package dev.weir.engine.catalyst.comet;

import static dev.weir.engine.runtime.Scala.list;

import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalQueryStage;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.internal.SQLConf;

/** Foresees, on a logical plan, what the {@link Fence} will leave to Comet. */
public final class NativeOperators {
  private NativeOperators() {}

  /** Tells whether Comet runs a plan from its scans up, so that Weir need not plan it. */
  public static boolean areAll(LogicalPlan plan) {
    return areAll(plan, NativeScan::isMarked);
  }

  static boolean areAll(LogicalPlan plan, Predicate<LogicalPlan> isNativeScan) {
    if (plan instanceof LogicalQueryStage stage) {
      return stage.physicalPlan() instanceof SparkPlan done && CometRules.runsIn(done);
    }
    if (plan instanceof LogicalRelation) {
      return isNativeScan.test(plan);
    }
    List<LogicalPlan> inputs = list(plan.children());
    Predicate<LogicalPlan> isNative = input -> areAll(input, isNativeScan);
    if (plan instanceof Join join) {
      List<LogicalPlan> others = inputs.stream().filter(isNative.negate()).toList();
      return join.condition().exists(Trusted::skippable)
          && others.size() < inputs.size()
          && others.stream().allMatch(NativeOperators::isSmallTableOfFiles);
    }
    return (plan instanceof Aggregate
            || plan instanceof Union
            || plan instanceof Expand
            || passesRows(plan))
        && Trusted.expressionsOf(plan)
        && inputs.stream().allMatch(isNative);
  }

  static boolean passesRows(LogicalPlan plan) {
    return plan instanceof Project || plan instanceof Filter;
  }

  /** Comet converts the files that a join broadcasts, whatever their format. */
  private static boolean isSmallTableOfFiles(LogicalPlan plan) {
    if (plan instanceof LogicalRelation scan) {
      return scan.relation() instanceof HadoopFsRelation files
          && files.sizeInBytes() <= SQLConf.get().autoBroadcastJoinThreshold();
    }
    return passesRows(plan)
        && Trusted.expressionsOf(plan)
        && isSmallTableOfFiles(plan.children().head());
  }
}
