package dev.weir.engine.catalyst.comet;

import static dev.weir.engine.runtime.Scala.list;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.comet.rules.CometCoalesceShufflePartitions$;
import org.apache.comet.rules.CometPlanAdaptiveDynamicPruningFilters$;
import org.apache.comet.rules.CometReuseSubquery$;
import org.apache.comet.rules.CometRule;
import org.apache.comet.rules.CometScanRule;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import scala.runtime.BoxedUnit;

/**
 * Comet's rules, which are loaded for and applied to only the plans that {@link ChooseNative}
 * marked.
 */
public final class CometRules {
  private CometRules() {}

  public static void injectInto(SparkSessionExtensions weir) {
    weir.injectQueryStagePrepRule(session -> ifNative(plan -> Loaded.convert(session, plan, true)));
    weir.injectQueryStageOptimizerRule(session -> ifNative(plan -> Loaded.optimizeStage(plan)));
    weir.injectColumnar(session ->
        new ColumnarRule() {
          @Override
          public Rule<SparkPlan> preColumnarTransitions() {
            return ifNative(plan -> Loaded.convert(session, plan, false));
          }

          @Override
          public Rule<SparkPlan> postColumnarTransitions() {
            return ifNative(
                plan -> applyAll(list(CometRule.postColumnarRules(session, false)), plan));
          }
        });
  }

  static boolean isComets(SparkPlan node) {
    return node.getClass().getName().startsWith("org.apache.spark.sql.comet.");
  }

  /** Tells whether Comet runs, or is to run, any part of a plan. */
  public static boolean runsIn(SparkPlan plan) {
    return plan.exists(node ->
        isComets(node)
            || (node instanceof FileSourceScanExec scan && NativeScan.isMarked(scan.relation()))
            || (node instanceof QueryStageExec stage && runsIn(stage.plan()))
            || (node instanceof ReusedExchangeExec reused && runsIn(reused.child())));
  }

  private static Rule<SparkPlan> ifNative(UnaryOperator<SparkPlan> rule) {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        return runsIn(plan) ? rule.apply(plan) : plan;
      }
    };
  }

  private static SparkPlan applyAll(List<Rule<SparkPlan>> rules, SparkPlan plan) {
    SparkPlan changed = plan;
    for (Rule<SparkPlan> rule : rules) {
      changed = rule.apply(changed);
    }
    return changed;
  }

  /** A class of its own, so that verifying the outer one loads none of Comet's. */
  private static final class Loaded {
    static SparkPlan convert(SparkSession session, SparkPlan plan, boolean isWhole) {
      for (SparkPlan leaf : list(plan.collectLeaves())) {
        if (leaf instanceof FileSourceScanExec scan && !NativeScan.isMarked(scan.relation())) {
          scan.setTagValue(CometScanRule.SKIP_COMET_SCAN_TAG(), BoxedUnit.UNIT);
        }
      }
      return Fence.around(plan, new CometRule(session, isWhole)::apply);
    }

    static SparkPlan optimizeStage(SparkPlan plan) {
      return applyAll(
          List.of(
              CometPlanAdaptiveDynamicPruningFilters$.MODULE$,
              CometReuseSubquery$.MODULE$,
              CometCoalesceShufflePartitions$.MODULE$),
          plan);
    }
  }
}
