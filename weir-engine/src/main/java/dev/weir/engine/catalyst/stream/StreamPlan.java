package dev.weir.engine.catalyst.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.weir.engine.runtime.QueryException;
import dev.weir.engine.runtime.SqlPlace;
import dev.weir.engine.runtime.stream.LookupOperator;
import dev.weir.engine.runtime.stream.Operator;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/** A stream's query and settings, with the operators and watermarks that its rewrite adds. */
final class StreamPlan {
  private final LogicalPlan root;
  private final StreamSettings settings;
  private final List<Stateful> operators = new ArrayList<>();
  private final List<Watermark.Marked> watermarks = new ArrayList<>();

  StreamPlan(LogicalPlan root, StreamSettings settings) {
    this.root = root;
    this.settings = settings;
  }

  LogicalPlan root() {
    return root;
  }

  StreamSettings settings() {
    return settings;
  }

  List<Stateful> operators() {
    return operators;
  }

  List<Watermark.Marked> watermarks() {
    return watermarks;
  }

  Stateful addGrouping(Operator operator, List<Watermark> inputs, String description) {
    long groupings = operators.stream().filter(earlier -> !earlier.isLookup()).count();
    operators.add(
        new Stateful(operators.size(), Long.toString(groupings), operator, inputs, description));
    return operators.getLast();
  }

  /** It is named by what it holds, so that it finds its state whichever other joins come and go. */
  Stateful addLookup(LookupOperator operator, String description) {
    long twins =
        operators.stream().filter(earlier -> earlier.description().equals(description)).count();
    operators.add(
        new Stateful(
            operators.size(),
            "lookup-" + Hashing.murmur3_128().hashString(description + twins, UTF_8),
            operator,
            List.of(),
            description));
    return operators.getLast();
  }

  void addWatermark(Watermark.Marked watermark) {
    watermarks.add(watermark);
  }

  static QueryException refuse(LogicalPlan node, String reason) {
    return new QueryException(SqlPlace.of(node.origin()), reason);
  }

  /** Refuses what would differ when a row is taken back, unless no retraction gets past it. */
  void requireRepeatable(LogicalPlan node, List<Expression> expressions, boolean outermost) {
    if (!dropsRetractions(outermost)
        && expressions.stream().anyMatch(StreamPlan::differsNextTime)) {
      throw refuse(
          node,
          "after an aggregate, a stream cannot use the clock, a random value or a subquery over a refreshed table: a retraction must repeat its row exactly; compute it before the aggregate, use a join, or save with mode=\"update\"");
    }
  }

  boolean dropsRetractions(boolean outermost) {
    return outermost && settings.mode() == OutputMode.UPDATE;
  }

  private static boolean differsNextTime(Expression expression) {
    return expression.containsPattern(TreePattern.CURRENT_LIKE())
        || !expression.deterministic()
        || expression.exists(part ->
            part instanceof SubqueryExpression query
                && Dimension.refreshesIn(query.plan()).findAny().isPresent());
  }

  static boolean groups(LogicalPlan node) {
    return node instanceof Aggregate || node instanceof Window;
  }
}
