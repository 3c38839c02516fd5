package dev.weir.engine.catalyst.guard;

import static dev.weir.engine.runtime.Scala.list;

import dev.weir.engine.access.Guard;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;

/** Holds one session's SQL to its user's grants. */
public final class SqlGuard {
  private final Guard guard;
  private final SparkSession spark;
  private final Optional<String> sharedLake;

  /** Keeps a script from changing what a name means between another's check and its use. */
  private final ReadWriteLock meanings = new ReentrantReadWriteLock();

  public SqlGuard(Guard guard, SparkSession spark, Optional<String> sharedLake) {
    this.guard = guard;
    this.spark = spark;
    this.sharedLake = sharedLake;
  }

  public SqlGuard forCopy(SparkSession copy) {
    return new SqlGuard(guard, copy, sharedLake);
  }

  public Guard guard() {
    return guard;
  }

  public TableScope scope() {
    return new SessionScope(spark.sessionState().catalog(), sharedLake);
  }

  /** Hands over a parsed plan as the user may see it, or throws {@link DeniedException}. */
  public <T> T admit(LogicalPlan plan, Function<LogicalPlan, T> use) {
    if (!guard.restricts()) {
      return use.apply(plan);
    }
    Lock lock =
        plan.nodeName().matches("Drop.*|Set.*Namespace.*")
            ? meanings.writeLock()
            : meanings.readLock();
    lock.lock();
    try {
      LogicalPlan limited = limited(plan, scope(), guard);
      guard.require(new SqlNeeds(limited, scope()).all());
      return use.apply(limited);
    } finally {
      lock.unlock();
    }
  }

  /**
   * Returns the plan with its denied columns out of reach. The table that a statement changes has
   * an option from the parser, and so must be granted whole.
   */
  static LogicalPlan limited(LogicalPlan plan, TableScope scope, Guard guard) {
    return ParsedPlans.rewrite(
        plan,
        node ->
            node instanceof UnresolvedRelation table && table.options().isEmpty()
                ? limit(table, scope, guard)
                : node);
  }

  private static LogicalPlan limit(UnresolvedRelation table, TableScope scope, Guard guard) {
    List<String> name = list(table.multipartIdentifier());
    return scope
        .toRead(name)
        // The columns of other formats depend on how their files are read.
        .filter(read ->
            name.size() != 2
                || !SqlPaths.namesFiles(name.get(0))
                || SqlPaths.namesColumns(name.get(0)))
        .flatMap(read ->
            guard
                .onlyColumns(read)
                .<LogicalPlan>map(allowed ->
                    new OnlyColumns(new OnlyColumns.Limit(guard.user(), read, allowed), table)))
        .orElse(table);
  }

  /** Refuses a query that needs a denied column now, rather than when its rows are computed. */
  public void checkColumns(Dataset<Row> result) {
    QueryExecution query = result.queryExecution();
    if (guard.restricts() && !DeniedColumn.in(query.analyzed()).isEmpty()) {
      spark.withActive(() ->
          result.isStreaming()
              ? spark.sessionState().optimizer().execute(query.analyzed())
              : query.optimizedPlan());
    }
  }
}
