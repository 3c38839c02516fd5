package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.collect.Streams;
import dev.weir.engine.catalyst.nodes.Datasets;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.catalyst.nodes.PlanNode;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A table whose rows are chosen anew each time that a query over it is planned, which for a stream
 * is every batch.
 */
public final class Dimension extends PlanNode {
  /** Chooses the plan that stands for the table. */
  interface Choice {
    LogicalPlan current(LogicalPlan written);
  }

  /**
   * Marks a table that streams read again at intervals. A batch query reads it as it was loaded.
   */
  record Refresh(Duration interval, Supplier<Dataset<Row>> reload) implements Choice {
    @Override
    public LogicalPlan current(LogicalPlan written) {
      return written;
    }
  }

  private final Choice choice;

  public Dimension(Choice choice, LogicalPlan child) {
    super(choice, child);
    this.choice = choice;
  }

  /**
   * Returns a table that streams get from {@code reload} this often. That must give the same
   * columns.
   */
  public static Dataset<Row> refreshed(
      Dataset<Row> table, Duration interval, Supplier<Dataset<Row>> reload) {
    return Datasets.withPlan(
        table, new Dimension(new Refresh(interval, reload), table.queryExecution().analyzed()));
  }

  static Stream<Refresh> refreshesIn(LogicalPlan plan) {
    return Stream.concat(Stream.of(plan), list(plan.subqueriesAll()).stream())
        .flatMap(query -> Lineage.nodesOf(query).stream())
        .flatMap(node ->
            node instanceof Dimension table && table.choice instanceof Refresh refresh
                ? Stream.of(refresh)
                : Stream.empty());
  }

  /** Returns a plan with each table that has an interval loaded anew. */
  static LogicalPlan reloaded(LogicalPlan plan) {
    return plan.transformUpWithSubqueries(
        partial(node ->
            node instanceof Dimension table && table.choice instanceof Refresh refresh
                ? withColumnsOf(node, refresh.reload.get().queryExecution().analyzed())
                : node));
  }

  static LogicalPlan withColumnsOf(LogicalPlan written, LogicalPlan rows) {
    return new Project(
        seq(
            Streams.zip(
                    list(written.output()).stream(),
                    list(rows.output()).stream(),
                    Expressions::inPlaceOf)
                .toList()),
        rows);
  }

  /** Puts each table's current plan in its place. */
  public static final class Choose extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return plan.transformDownWithSubqueries(
          partial(node ->
              node instanceof Dimension table ? table.choice.current(table.child()) : node));
    }
  }

  @Override
  public Seq<Attribute> output() {
    return child().output();
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return new Dimension(choice, children.head());
  }
}
