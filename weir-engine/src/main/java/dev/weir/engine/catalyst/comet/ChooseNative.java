package dev.weir.engine.catalyst.comet;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;

import dev.weir.engine.runtime.FastPaths;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DecimalType;

/**
 * Marks the scans whose joins and groupings Comet will run faster. A scan alone gains nothing: the
 * JVM reads Comet's columns more slowly than its own. This is the optimizer's last rule.
 */
public final class ChooseNative extends Rule<LogicalPlan> {
  /** With {@code always}, every scan that Comet reads rightly; with {@code never}, none. */
  public static final String SETTING = "weir.native";

  public static final List<String> CHOICES = List.of("auto", "always", "never");

  // Below these, what Comet adds to planning is more than it saves.
  private static final long FEWEST_BYTES = 1 << 20;
  private static final long FEWEST_ROWS = 500_000;

  private final NativeLibrary library;
  private final Footers footers = new Footers();

  public ChooseNative(NativeLibrary library) {
    this.library = library;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    String wish = SQLConf.get().getConfString(SETTING, "auto");
    // A subquery comes here again, within its query.
    if (plan instanceof Subquery
        || wish.equalsIgnoreCase("never")
        || !FastPaths.areOn()
        || plan.isStreaming()
        || !library.mayLoad()) {
      return plan;
    }
    boolean always = wish.equalsIgnoreCase("always");
    List<NativeScan> scans = NativeScan.in(plan);
    if (scans.isEmpty()
        || scans.stream().anyMatch(scan -> NativeScan.isMarked(scan.node()))
        || plan.exists(ChooseNative::dependsOnRowOrder)
        || !(always || mayBeLarge(plan, scans))) {
      return plan;
    }
    Map<LogicalPlan, Footers.Facts> readable = readable(scans);
    LogicalPlan prepared =
        plan.transformUpWithSubqueries(
            partial(node ->
                node instanceof Aggregate grouping
                    ? NativeGroupings.prepared(grouping, readable)
                    : node));
    Set<LogicalPlan> chosen = new HashSet<>(always ? readable.keySet() : Set.of());
    choose(prepared, readable::containsKey, chosen);
    long rows = chosen.stream().map(readable::get).mapToLong(Footers.Facts::rows).sum();
    if (chosen.isEmpty()
        || !(always ? library.load() : rows >= FEWEST_ROWS && library.loadIfRepaidBy(rows))) {
      return plan;
    }
    return prepared.transformUpWithSubqueries(
        partial(node ->
            node instanceof LogicalRelation scan && chosen.contains(scan)
                ? NativeScan.marked(scan)
                : node));
  }

  private static boolean mayBeLarge(LogicalPlan plan, List<NativeScan> scans) {
    return scans.stream().mapToLong(scan -> scan.files().sizeInBytes()).sum() >= FEWEST_BYTES
        && plan.exists(ChooseNative::isHeavy);
  }

  private Map<LogicalPlan, Footers.Facts> readable(List<NativeScan> scans) {
    Map<LogicalPlan, Footers.Facts> readable = new HashMap<>();
    Set<LogicalPlan> refused = new HashSet<>();
    for (NativeScan scan : scans) {
      // One node can stand in two places, with other columns and conditions.
      footers
          .of(scan)
          .ifPresentOrElse(
              facts -> readable.merge(scan.node(), facts, Footers.Facts::and),
              () -> refused.add(scan.node()));
    }
    readable.keySet().removeAll(refused);
    return readable;
  }

  private static void choose(
      LogicalPlan node, Predicate<LogicalPlan> isReadable, Set<LogicalPlan> chosen) {
    if (isHeavy(node) && NativeOperators.areAll(node, isReadable)) {
      list(node.collectLeaves()).stream().filter(isReadable).forEach(chosen::add);
      list(node.subqueriesAll()).forEach(subquery -> choose(subquery, isReadable, chosen));
    } else {
      list(node.children()).forEach(child -> choose(child, isReadable, chosen));
      list(node.subqueries()).forEach(subquery -> choose(subquery, isReadable, chosen));
    }
  }

  /** With no keys, Spark's own loop is as fast, unless it must make an object of each decimal. */
  private static boolean isHeavy(LogicalPlan node) {
    return node instanceof Join
        || (node instanceof Aggregate grouping
            && (grouping.groupingExpressions().nonEmpty()
                || grouping
                    .expressions()
                    .exists(result -> result.exists(ChooseNative::addsDecimals))));
  }

  private static boolean addsDecimals(Expression expression) {
    return expression instanceof AggregateExpression
        && expression.dataType() instanceof DecimalType;
  }

  /** Comet's joins and groupings give their rows in another order, so a seed would draw others. */
  private static boolean dependsOnRowOrder(LogicalPlan node) {
    return node instanceof Sample
        || node.expressions().exists(expression -> !expression.deterministic());
  }
}
