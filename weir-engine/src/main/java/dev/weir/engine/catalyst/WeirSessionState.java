package dev.weir.engine.catalyst;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.coercion.TextAndNumbers;
import dev.weir.engine.catalyst.python.CarefulInference;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.stream.Batch;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.analysis.AnsiTypeCoercion;
import org.apache.spark.sql.catalyst.optimizer.InferFiltersFromConstraints$;
import org.apache.spark.sql.catalyst.optimizer.Optimizer;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.rules.RuleExecutor;
import org.apache.spark.sql.internal.BaseSessionStateBuilder;
import org.apache.spark.sql.internal.SessionState;
import org.apache.spark.sql.internal.SessionStateBuilder;
import scala.Function1;
import scala.Function2;
import scala.collection.immutable.Seq;
import scala.runtime.BoxedUnit;

/**
 * Spark's session state, with {@link TextAndNumbers} ahead of its own coercions, and {@link
 * CarefulInference} in place of its own. No extension point reaches there.
 */
final class WeirSessionState extends SessionStateBuilder {
  WeirSessionState(
      org.apache.spark.sql.classic.SparkSession session, scala.Option<SessionState> parent) {
    super(session, parent);
  }

  @Override
  public Function2<
          org.apache.spark.sql.classic.SparkSession,
          scala.Option<SessionState>,
          BaseSessionStateBuilder>
      newBuilder() {
    return WeirSessionState::new;
  }

  @Override
  public Analyzer analyzer() {
    Analyzer spark = super.analyzer();
    return new Analyzer(catalogManager(), sharedRelationCache()) {
      @Override
      public Seq<Rule<LogicalPlan>> hintResolutionRules() {
        return spark.hintResolutionRules();
      }

      @Override
      public Seq<Rule<LogicalPlan>> extendedResolutionRules() {
        return spark.extendedResolutionRules();
      }

      @Override
      public Seq<Rule<LogicalPlan>> postHocResolutionRules() {
        return spark.postHocResolutionRules();
      }

      @Override
      public Seq<Function1<LogicalPlan, BoxedUnit>> extendedCheckRules() {
        return spark.extendedCheckRules();
      }

      @Override
      public Seq<RuleExecutor<LogicalPlan>.Batch> batches() {
        return Scala.each(
            super.batches(),
            batch ->
                new Batch(
                    batch.name(),
                    batch.strategy(),
                    Scala.each(batch.rules(), WeirSessionState::withTextFirst)));
      }
    };
  }

  @Override
  public Optimizer optimizer() {
    Optimizer spark = super.optimizer();
    return new Optimizer(catalogManager()) {
      @Override
      public Seq<String> nonExcludableRules() {
        return spark.nonExcludableRules();
      }

      @Override
      public Seq<RuleExecutor<LogicalPlan>.Batch> defaultBatches() {
        return Scala.each(
            spark.defaultBatches(),
            batch ->
                new Batch(
                    batch.name(),
                    batch.strategy(),
                    Scala.each(batch.rules(), WeirSessionState::withCarefulInference)));
      }
    };
  }

  private static Rule<LogicalPlan> withCarefulInference(Rule<LogicalPlan> rule) {
    return rule instanceof InferFiltersFromConstraints$ ? new CarefulInference() : rule;
  }

  private static Rule<LogicalPlan> withTextFirst(Rule<LogicalPlan> rule) {
    if (!(rule instanceof AnsiTypeCoercion.AnsiCombinedTypeCoercionRule ansi)) {
      return rule;
    }
    return new AnsiTypeCoercion.AnsiCombinedTypeCoercionRule(
        seq(List.of(new TextAndNumbers(), ansi)));
  }
}
