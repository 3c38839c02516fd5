package dev.weir.engine.catalyst.lift;

import static dev.weir.engine.runtime.Scala.list;

import dev.weir.engine.catalyst.calls.AggregateCall;
import dev.weir.engine.catalyst.calls.ScalarCall;
import dev.weir.engine.catalyst.calls.TableCall;
import dev.weir.engine.catalyst.lift.terms.Lowering;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.python.PythonCall;
import dev.weir.engine.runtime.FastPaths;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.aggregate.UserAggregation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Whether a user's function is lifted in a query.
 *
 * @param reason why it is not, or empty if it is
 * @param line the line of the function's source that prevents it, or zero
 */
public record Verdict(UserCode code, String reason, int line) {
  private record Site(LogicalPlan node, Expression call, UserCode code) {}

  public boolean isLifted() {
    return reason.isEmpty();
  }

  /** Returns one for each function that a table calls, or more if its calls fare differently. */
  public static List<Verdict> allOf(Dataset<Row> table) {
    LogicalPlan written = table.queryExecution().analyzed();
    // A stream is optimized only batch by batch.
    List<Site> left =
        table.isStreaming() ? List.of() : sitesIn(table.queryExecution().optimizedPlan());
    Set<Verdict> verdicts = new LinkedHashSet<>();
    for (Site site : sitesIn(written)) {
      List<Site> called = left.stream().filter(each -> each.code.equals(site.code)).toList();
      if (called.isEmpty()) {
        verdicts.add(of(site, written));
      }
      for (Site each : called) {
        Verdict verdict = of(each, written);
        verdicts.add(verdict.isLifted() ? new Verdict(each.code, whyLeft(each.call), 0) : verdict);
      }
    }
    return List.copyOf(verdicts);
  }

  private static String whyLeft(Expression call) {
    return call instanceof ScalarCall scalar && scalar.standing() == ScalarCall.Standing.OPEN
        ? "it is called inside a lambda"
        : "the code for this part of the query would grow too large";
  }

  private static List<Site> sitesIn(LogicalPlan plan) {
    List<Site> sites = new ArrayList<>();
    list(plan.children()).forEach(child -> sites.addAll(sitesIn(child)));
    list(plan.expressions()).forEach(expression -> addSites(plan, expression, sites));
    return sites;
  }

  private static void addSites(LogicalPlan node, Expression expression, List<Site> sites) {
    list(expression.children()).forEach(child -> addSites(node, child, sites));
    if (expression instanceof SubqueryExpression subquery) {
      sites.addAll(sitesIn(subquery.plan()));
    }
    codeOf(expression).ifPresent(code -> sites.add(new Site(node, expression, code)));
  }

  private static Optional<UserCode> codeOf(Expression expression) {
    return switch (expression) {
      case ScalarCall call ->
          Optional.of(call.method().code())
              .filter(code ->
                  LiftCalls.isUsers(call) && call.standing() != ScalarCall.Standing.FALLBACK);
      case AggregateExpression call
          when call.aggregateFunction() instanceof AggregateCall function
              && function.aggregation() instanceof UserAggregation user ->
          Optional.of(user.code());
      case TableCall call -> Optional.of(call.code());
      case PythonCall call -> Optional.of(call.code());
      default -> Optional.empty();
    };
  }

  private static Verdict of(Site site, LogicalPlan query) {
    try {
      if (!FastPaths.areOn()) {
        throw new Refusal(FastPaths.SETTING + " is false");
      }
      return Refusal.unlessUnreadable(() -> lift(site, query));
    } catch (Refusal refusal) {
      return new Verdict(site.code, UserCode.asWritten(refusal.reason()), refusal.line());
    }
  }

  private static Verdict lift(Site site, LogicalPlan query) {
    if (site.call instanceof ScalarCall call) {
      Expression lifted = LiftedScalar.of(call).expression();
      if (Lowering.growth(call, lifted) > Lowering.MOST_NODES) {
        throw Refusal.tooLarge();
      }
      if (query.exists(node -> !(node instanceof Aggregate) && LiftCalls.keepsSparksState(node))) {
        throw new Refusal(
            "a join of streams or a removal of duplicates keeps state that lifting could change");
      }
    } else if (site.call instanceof AggregateExpression call) {
      LiftedAggregate.of(call, list(call.aggregateFunction().children()));
      if (!(site.node instanceof Aggregate)) {
        throw new Refusal("it is called over a window");
      }
      if (site.node.isStreaming()
          && ((AggregateCall) call.aggregateFunction()).aggregation().canMerge()) {
        throw new Refusal("a stream keeps its state in its own form, and it has a merge already");
      }
    } else {
      throw new Refusal(
          site.call instanceof TableCall ? "it gives rows" : "it is written in Python");
    }
    return new Verdict(site.code, "", 0);
  }
}
