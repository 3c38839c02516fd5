package dev.weir.engine.catalyst;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.access.Guard;
import dev.weir.engine.catalyst.aggregate.LiveAggregateStrategy;
import dev.weir.engine.catalyst.calls.BuiltIn;
import dev.weir.engine.catalyst.coercion.CheckInserts;
import dev.weir.engine.catalyst.coercion.LongDecimalSigns;
import dev.weir.engine.catalyst.coercion.TextJoinKeys;
import dev.weir.engine.catalyst.comet.ChooseNative;
import dev.weir.engine.catalyst.comet.CometRules;
import dev.weir.engine.catalyst.delta.DeltaRules;
import dev.weir.engine.catalyst.guard.DeniedColumn;
import dev.weir.engine.catalyst.guard.LateLinks;
import dev.weir.engine.catalyst.guard.OnlyColumns;
import dev.weir.engine.catalyst.guard.SqlGuard;
import dev.weir.engine.catalyst.jdbc.KeyLookupExec;
import dev.weir.engine.catalyst.kafka.PruneValueFields;
import dev.weir.engine.catalyst.lift.LiftCalls;
import dev.weir.engine.catalyst.python.CallInBatches;
import dev.weir.engine.catalyst.python.CallsIntoProjections;
import dev.weir.engine.catalyst.python.KeepCallsInPlace;
import dev.weir.engine.catalyst.scans.BothZeros;
import dev.weir.engine.catalyst.scans.PlainScanRows;
import dev.weir.engine.catalyst.scans.SharedScan;
import dev.weir.engine.catalyst.stream.Dimension;
import dev.weir.engine.catalyst.stream.StreamState;
import dev.weir.engine.catalyst.time.PinnedClock;
import dev.weir.engine.catalyst.time.RepeatedTimes;
import dev.weir.engine.runtime.Scala;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SessionState;

/** One running Spark: Weir's rules in their order, and its sessions. */
public final class SparkRuntime {

  private final Path scratch;
  private final SparkSession root;
  private final SessionState pristine;

  public SparkRuntime(SparkStart start, List<BuiltIn> builtIns) {
    scratch = start.scratch();
    SparkSessionExtensions extensions = extensions();
    SqlWarmUp.run(start.conf());
    root =
        new SparkSession(
            start.context(),
            scala.Option.empty(),
            scala.Option.empty(),
            extensions,
            Scala.map(Map.of()),
            Scala.map(Map.of()));
    pristine =
        start.hasMetastore()
            ? SessionStates.Hive.first(root)
            : new SessionStates.Plain(root, scala.Option.empty()).build();
    builtIns.forEach(function -> function.addTo(pristine.functionRegistry()));
    // This is the one hook that comes after all of Spark's own optimizations.
    pristine
        .experimentalMethods()
        .extraOptimizations_$eq(
            seq(
                List.of(
                    new DeniedColumn.Refuse(),
                    new CallsIntoProjections(),
                    new BothZeros(),
                    new ChooseNative(start.comet()))));
  }

  private static SparkSessionExtensions extensions() {
    SparkSessionExtensions extensions = new SparkSessionExtensions();
    DeltaRules.injectInto(extensions);
    extensions.injectResolutionRule(session -> new OnlyColumns.Resolve());
    extensions.injectResolutionRule(session -> new CheckInserts());
    extensions.injectPostHocResolutionRule(session -> new TextJoinKeys());
    extensions.injectPlanNormalizationRule(session -> new Dimension.Choose());
    extensions.injectPlanNormalizationRule(session -> new PinnedClock(session.sparkContext()));
    extensions.injectPlanNormalizationRule(session -> new KeepCallsInPlace());
    extensions.injectPlanNormalizationRule(session -> new LongDecimalSigns());
    extensions.injectOptimizerRule(session -> new PruneValueFields());
    extensions.injectOptimizerRule(session -> new LiftCalls());
    extensions.injectPlannerStrategy(session -> new LiveAggregateStrategy());
    extensions.injectPlannerStrategy(session -> new StreamState.Strategy());
    extensions.injectPlannerStrategy(session -> new KeyLookupExec.Strategy());
    extensions.injectPlannerStrategy(session -> new SharedScan());
    extensions.injectColumnar(session -> onFinishedPlans(new CallInBatches()));
    extensions.injectColumnar(session -> onFinishedPlans(new RepeatedTimes.Remember()));
    extensions.injectColumnar(session -> onFinishedPlans(new PlainScanRows()));
    CometRules.injectInto(extensions);
    return extensions;
  }

  /** This is the one hook for physical plans that runs with adaptive execution and without. */
  private static ColumnarRule onFinishedPlans(Rule<SparkPlan> rule) {
    return new ColumnarRule() {
      @Override
      public Rule<SparkPlan> preColumnarTransitions() {
        return rule;
      }
    };
  }

  /** Opens a session with its own tables, functions and settings. */
  public SqlSession newSession(Guard guard, Optional<String> sharedLake) {
    SparkSession spark =
        new SparkSession(
            root.sparkContext(),
            scala.Option.apply(root.sharedState()),
            scala.Option.apply(pristine),
            root.extensions(),
            Scala.map(Map.of()),
            Scala.map(Map.of()));
    if (guard.restricts()) {
      ExperimentalMethods own = spark.sessionState().experimentalMethods();
      own.extraOptimizations_$eq(
          seq(
              Stream.concat(
                      list(own.extraOptimizations()).stream(), Stream.of(new LateLinks(guard)))
                  .toList()));
    }
    return new SqlSession(
        spark, pristine.functionRegistry(), scratch, new SqlGuard(guard, spark, sharedLake));
  }

  public SparkActivity activity() {
    return new SparkActivity(root.sparkContext());
  }
}
