package dev.weir.engine.catalyst;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.coercion.TextAndNumbers;
import dev.weir.engine.catalyst.python.CarefulInference;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.stream.Batch;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.analysis.AnsiTypeCoercion;
import org.apache.spark.sql.catalyst.analysis.RelationCache;
import org.apache.spark.sql.catalyst.optimizer.InferFiltersFromConstraints$;
import org.apache.spark.sql.catalyst.optimizer.Optimizer;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.rules.RuleExecutor;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.hive.HiveSessionStateBuilder;
import org.apache.spark.sql.internal.BaseSessionStateBuilder;
import org.apache.spark.sql.internal.SessionState;
import org.apache.spark.sql.internal.SessionStateBuilder;
import scala.Function1;
import scala.Function2;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.runtime.BoxedUnit;

/**
 * Spark's session state, with {@link TextAndNumbers} ahead of its own coercions, and {@link
 * CarefulInference} in place of its own. No extension point reaches there.
 */
final class SessionStates {
  private SessionStates() {}

  /** For a catalog in memory. */
  static final class Plain extends SessionStateBuilder {
    Plain(SparkSession session, Option<SessionState> parent) {
      super(session, parent);
    }

    @Override
    public Function2<SparkSession, Option<SessionState>, BaseSessionStateBuilder> newBuilder() {
      return Plain::new;
    }

    @Override
    public Analyzer analyzer() {
      return analyzerLike(super.analyzer(), sharedRelationCache());
    }

    @Override
    public Optimizer optimizer() {
      return optimizerLike(super.optimizer(), catalogManager());
    }
  }

  /** For a Hive metastore. */
  static final class Hive extends HiveSessionStateBuilder {
    private Hive(SparkSession session, Option<SessionState> parent) {
      super(session, parent);
    }

    /** Its caller names none of Hive's classes, and so loads none until it is called. */
    static SessionState first(SparkSession session) {
      return new Hive(session, Option.empty()).build();
    }

    @Override
    public Function2<SparkSession, Option<SessionState>, BaseSessionStateBuilder> newBuilder() {
      return Hive::new;
    }

    @Override
    public Analyzer analyzer() {
      return analyzerLike(super.analyzer(), sharedRelationCache());
    }

    @Override
    public Optimizer optimizer() {
      return optimizerLike(super.optimizer(), catalogManager());
    }
  }

  private static Analyzer analyzerLike(Analyzer spark, RelationCache relations) {
    return new Analyzer(spark.catalogManager(), relations) {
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
                    Scala.each(batch.rules(), SessionStates::withTextFirst)));
      }
    };
  }

  private static Optimizer optimizerLike(Optimizer spark, CatalogManager catalogs) {
    return new Optimizer(catalogs) {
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
                    Scala.each(batch.rules(), SessionStates::withCarefulInference)));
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
