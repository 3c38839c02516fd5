package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.base.Stopwatch;
import dev.weir.engine.catalyst.nodes.Datasets;
import dev.weir.engine.runtime.Scala;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.jspecify.annotations.Nullable;

/**
 * Holds the rows of a table that a stream reads, so that its batches do not read the table again
 * until it is due.
 */
final class Snapshot implements Dimension.Choice {
  private final SparkSession spark;
  private final Optional<Duration> interval;
  private final Stopwatch age = Stopwatch.createUnstarted();
  private @Nullable LogicalPlan rows;

  private Snapshot(SparkSession spark, Optional<Duration> interval) {
    this.spark = spark;
    this.interval = interval;
  }

  /**
   * Holds as much of a batch plan as gives the same rows each time, if that is small or is
   * refreshed. A large table is left for Spark to read in each batch.
   */
  static LogicalPlan within(LogicalPlan plan, SparkSession spark) {
    Optional<Duration> interval =
        Dimension.refreshesIn(plan).map(Dimension.Refresh::interval).min(Duration::compareTo);
    boolean standsAlone =
        plan.deterministic()
            && !plan.containsAnyPattern(
                seq(List.of(TreePattern.CURRENT_LIKE(), TreePattern.OUTER_REFERENCE())));
    if (standsAlone
        && !(plan instanceof ResolvedHint)
        && (interval.isPresent() || isSmall(plan, spark))) {
      return new Dimension(new Snapshot(spark, interval), plan);
    }
    return inSubqueries(plan.mapChildren(child -> within(child, spark)), spark);
  }

  static LogicalPlan inSubqueries(LogicalPlan node, SparkSession spark) {
    return (LogicalPlan)
        node.transformExpressions(
            partial(part ->
                part instanceof SubqueryExpression query && !query.plan().isStreaming()
                    ? query.withNewPlan(within(query.plan(), spark))
                    : part));
  }

  private static boolean isSmall(LogicalPlan plan, SparkSession spark) {
    BigInteger most = BigInteger.valueOf(spark.sessionState().conf().autoBroadcastJoinThreshold());
    return spark
            .sessionState()
            .executePlan(plan, CommandExecutionMode.SKIP())
            .optimizedPlan()
            .stats()
            .sizeInBytes()
            .bigInteger()
            .compareTo(most)
        <= 0;
  }

  @Override
  public synchronized LogicalPlan current(LogicalPlan written) {
    if (rows == null
        || interval.filter(length -> age.elapsed().compareTo(length) >= 0).isPresent()) {
      age.reset().start();
      rows = spark.withActive(() -> read(Dimension.reloaded(written)));
    }
    return Dimension.withColumnsOf(written, rows);
  }

  private LogicalPlan read(LogicalPlan plan) {
    Dataset<Row> table = Datasets.of(spark, plan);
    if (!isSmall(plan, spark)) {
      return table.localCheckpoint().queryExecution().analyzed();
    }
    List<InternalRow> all = List.of(table.queryExecution().executedPlan().executeCollect());
    return new LocalRelation(
        Scala.each(plan.output(), Attribute::newInstance), seq(all), false, scala.Option.empty());
  }
}
