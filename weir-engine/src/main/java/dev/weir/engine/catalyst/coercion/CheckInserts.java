package dev.weir.engine.catalyst.coercion;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Checks the {@link Assignments} of an insert into a table of the catalog. Delta has its own rule.
 */
public final class CheckInserts extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(
        partial(node ->
            node instanceof InsertIntoStatement insert && isReady(insert)
                ? insert.withNewChildInternal(
                    Assignments.checked(insert.query(), filledColumns(insert), insert.byName()))
                : node));
  }

  private boolean isReady(InsertIntoStatement insert) {
    return conf().ansiEnabled()
        && insert.table().resolved()
        && insert.query().resolved()
        && !(insert.table() instanceof DataSourceV2Relation);
  }

  private StructType filledColumns(InsertIntoStatement insert) {
    StructType table = insert.table().schema();
    Stream<StructField> columns =
        insert.userSpecifiedCols().isEmpty()
            ? Stream.of(table.fields()).filter(column -> !hasFixedValue(column, insert))
            : list(insert.userSpecifiedCols()).stream()
                .flatMap(name -> Assignments.find(table, List.of(name)).stream());
    return new StructType(columns.toArray(StructField[]::new));
  }

  private boolean hasFixedValue(StructField column, InsertIntoStatement insert) {
    return insert
        .partitionSpec()
        .exists(partition ->
            partition._2().isDefined()
                && (Boolean) conf().resolver().apply(partition._1(), column.name()));
  }
}
