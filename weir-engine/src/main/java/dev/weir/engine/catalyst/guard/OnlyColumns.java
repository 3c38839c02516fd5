package dev.weir.engine.catalyst.guard;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.access.Access;
import dev.weir.engine.access.DeniedException;
import dev.weir.engine.catalyst.nodes.Datasets;
import dev.weir.engine.catalyst.nodes.PlanNode;
import dev.weir.engine.runtime.Scala;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.streaming.runtime.StreamingRelation;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A table of which only some columns may be read. Once resolved, it becomes a projection. */
public final class OnlyColumns extends PlanNode {
  /** The columns of a table, as an authorizer names it, that a user may read. */
  public record Limit(String user, Access table, Set<String> allowed) {
    private boolean allows(String column) {
      return allowed.stream().anyMatch(column::equalsIgnoreCase);
    }
  }

  private final Limit limit;

  public OnlyColumns(Limit limit, LogicalPlan child) {
    super(limit, child);
    this.limit = limit;
  }

  public static Dataset<Row> of(Dataset<Row> table, Limit limit) {
    return Datasets.withPlan(table, new OnlyColumns(limit, table.queryExecution().analyzed()));
  }

  @Override
  public boolean resolved() {
    return false;
  }

  @Override
  public Seq<Attribute> output() {
    return seq(List.of());
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return new OnlyColumns(limit, children.head());
  }

  private LogicalPlan asProjection() {
    // The names of its folders would show the values.
    if (!list(child().collectLeaves()).stream()
        .flatMap(leaf -> Stream.of(partitionColumns(leaf)))
        .allMatch(limit::allows)) {
      throw new DeniedException(limit.user, List.of(limit.table));
    }
    return new Project(Scala.each(child().output(), this::shown), child());
  }

  private static String[] partitionColumns(LogicalPlan leaf) {
    if (leaf instanceof LogicalRelation table
        && table.relation() instanceof HadoopFsRelation files) {
      return files.partitionSchema().fieldNames();
    }
    if (leaf instanceof HiveTableRelation table) {
      return table.tableMeta().partitionSchema().fieldNames();
    }
    return leaf instanceof StreamingRelation stream
        ? list(stream.dataSource().sourceInfo().partitionColumns()).toArray(String[]::new)
        : new String[0];
  }

  private NamedExpression shown(Attribute column) {
    if (limit.allows(column.name())) {
      return column;
    }
    return new Alias(
        new DeniedColumn(
            limit.user, column.name() + " of " + limit.table.name(), column.dataType()),
        column.name(),
        NamedExpression.newExprId(),
        column.qualifier(),
        scala.Option.empty(),
        seq(List.of()));
  }

  /** Replaces each whose table has been resolved. */
  public static final class Resolve extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return plan.resolveOperatorsUp(
          partial(node ->
              node instanceof OnlyColumns limited && limited.child().resolved()
                  ? limited.asProjection()
                  : node));
    }
  }
}
