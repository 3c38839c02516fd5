package dev.weir.engine.catalyst.delta;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.base.Suppliers;
import io.delta.sql.DeltaSparkSessionExtension;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.Function1;
import scala.collection.immutable.Seq;
import scala.runtime.BoxedUnit;

/** Delta Lake's rules, which a session loads and applies only once it has used a Delta table. */
public final class DeltaRules {
  private static final String CATALOG_SETTING = "spark.sql.catalog.spark_catalog";
  private static final String CATALOG = "org.apache.spark.sql.delta.catalog.DeltaCatalog";

  /** One of the lists of rules that extensions hold. */
  private interface Kind<T> {
    Seq<T> of(SparkSessionExtensions extensions, SparkSession session);
  }

  private DeltaRules() {}

  public static void switchOn(BiConsumer<String, String> settings) {
    settings.accept(CATALOG_SETTING, CATALOG);
  }

  public static void injectInto(SparkSessionExtensions weir) {
    weir.injectHintResolutionRule(
        session -> rule(session, SparkSessionExtensions::buildHintResolutionRules));
    weir.injectResolutionRule(
        session -> rule(session, exactly(SparkSessionExtensions::buildResolutionRules)));
    weir.injectPostHocResolutionRule(
        session -> rule(session, exactly(SparkSessionExtensions::buildPostHocResolutionRules)));
    weir.injectPlanNormalizationRule(
        session -> rule(session, SparkSessionExtensions::buildPlanNormalizationRules));
    weir.injectOptimizerRule(session -> rule(session, SparkSessionExtensions::buildOptimizerRules));
    weir.injectPreCBORule(session -> rule(session, SparkSessionExtensions::buildPreCBORules));
    weir.injectCheckRule(DeltaRules::checks);
    weir.injectPlannerStrategy(DeltaRules::strategy);
  }

  private static Kind<Rule<LogicalPlan>> exactly(Kind<Rule<LogicalPlan>> kind) {
    return (delta, session) ->
        seq(
            Stream.concat(Stream.of(new DeltaAssignments()), list(kind.of(delta, session)).stream())
                .toList());
  }

  private static <T> Supplier<List<T>> whenOn(SparkSession session, Kind<T> kind) {
    Supplier<List<T>> loaded =
        Suppliers.memoize(() -> {
          SparkSessionExtensions delta = new SparkSessionExtensions();
          new DeltaSparkSessionExtension().apply(delta);
          return list(kind.of(delta, session));
        });
    return () ->
        session.conf().get(CATALOG_SETTING, "builtin").equals(CATALOG) ? loaded.get() : List.of();
  }

  private static Rule<LogicalPlan> rule(SparkSession session, Kind<Rule<LogicalPlan>> kind) {
    Supplier<List<Rule<LogicalPlan>>> rules = whenOn(session, kind);
    return new Rule<>() {
      @Override
      public LogicalPlan apply(LogicalPlan plan) {
        LogicalPlan changed = plan;
        for (Rule<LogicalPlan> rule : rules.get()) {
          changed = rule.apply(changed);
        }
        return changed;
      }
    };
  }

  private static Function1<LogicalPlan, BoxedUnit> checks(SparkSession session) {
    Supplier<List<Function1<LogicalPlan, BoxedUnit>>> checks =
        whenOn(session, SparkSessionExtensions::buildCheckRules);
    return plan -> {
      checks.get().forEach(check -> check.apply(plan));
      return BoxedUnit.UNIT;
    };
  }

  private static SparkStrategy strategy(SparkSession session) {
    Supplier<List<SparkStrategy>> strategies =
        whenOn(session, SparkSessionExtensions::buildPlannerStrategies);
    return new SparkStrategy() {
      @Override
      public Seq<SparkPlan> apply(LogicalPlan plan) {
        return seq(
            strategies.get().stream().flatMap(each -> list(each.apply(plan)).stream()).toList());
      }
    };
  }
}
