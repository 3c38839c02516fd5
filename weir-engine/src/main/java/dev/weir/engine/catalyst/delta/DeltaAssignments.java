package dev.weir.engine.catalyst.delta;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;
import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.collect.Streams;
import dev.weir.engine.catalyst.coercion.Widening;
import dev.weir.engine.catalyst.nodes.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.DeltaMergeAction;
import org.apache.spark.sql.catalyst.plans.logical.DeltaMergeInto;
import org.apache.spark.sql.catalyst.plans.logical.DeltaUpdateTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.delta.catalog.DeltaTableV2;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/**
 * Makes SQL's insert, update and merge refuse a value that its Delta column would round or cut. It
 * must see each before Delta's own rules, which add the casts.
 */
final class DeltaAssignments extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return conf().ansiEnabled() ? plan.resolveOperatorsUp(partial(this::checked)) : plan;
  }

  private LogicalPlan checked(LogicalPlan plan) {
    return switch (plan) {
      case V2WriteCommand insert
          when insert.table() instanceof DataSourceV2Relation relation
              && relation.table() instanceof DeltaTableV2
              && insert.query().resolved()
              && !isChecked(insert.query()) ->
          checked(insert, relation.schema());
      case DeltaUpdateTable update when update.resolved() -> {
        List<Expression> values =
            Streams.zip(
                    list(update.updateColumns()).stream(),
                    list(update.updateExpressions()).stream(),
                    (column, value) -> checked(value, nameOf(column), column.dataType()))
                .toList();
        yield update.copy(update.child(), update.updateColumns(), seq(values), update.condition());
      }
      case DeltaMergeInto merge when merge.resolved() ->
          merge.transformExpressionsUp(
              partial(node ->
                  node instanceof DeltaMergeAction action
                      ? checked(action, merge.target().schema())
                      : node));
      default -> plan;
    };
  }

  private static String nameOf(Expression column) {
    return DeltaUpdateTable.getTargetColNameParts(column, () -> "").mkString(".");
  }

  private static boolean isChecked(LogicalPlan query) {
    return query.exists(
        node -> node.expressions().exists(value -> value.exists(MustFit.class::isInstance)));
  }

  private LogicalPlan checked(V2WriteCommand insert, StructType table) {
    List<NamedExpression> values = new ArrayList<>();
    for (Attribute given : list(insert.query().output())) {
      Optional<StructField> column =
          insert.isByName()
              ? find(table, List.of(given.name()))
              : Stream.of(table.fields()).skip(values.size()).findFirst();
      values.add(
          column
              .map(found -> checked(given, found.name(), found.dataType()))
              .filter(MustFit.class::isInstance)
              .<NamedExpression>map(value -> Expressions.alias(value, given.name()))
              .orElse(given));
    }
    return (LogicalPlan)
        (values.stream().allMatch(Attribute.class::isInstance)
            ? insert
            : insert.withNewQuery(new Project(seq(values), insert.query())));
  }

  private Expression checked(DeltaMergeAction action, StructType table) {
    List<String> name = list(action.targetColNameParts());
    return find(table, name)
        .map(column -> checked(action.expr(), String.join(".", name), column.dataType()))
        .map(action::withNewChildInternal)
        .orElse(action);
  }

  private Optional<StructField> find(StructType columns, List<String> name) {
    return Stream.of(columns.fields())
        .filter(field -> (Boolean) conf().resolver().apply(field.name(), name.get(0)))
        .findFirst()
        .flatMap(field ->
            name.size() > 1 && field.dataType() instanceof StructType inner
                ? find(inner, name.subList(1, name.size()))
                : Optional.of(field));
  }

  private Expression checked(Expression value, String column, DataType type) {
    DataType stored = asStored(value.dataType(), type);
    return value instanceof MustFit || stored.equals(value.dataType())
        ? value
        : new MustFit(value, column, stored, conf().sessionLocalTimeZone());
  }

  /** Returns the given type, with the column's in each place where that may lose something. */
  private DataType asStored(DataType given, DataType column) {
    if (given instanceof ArrayType values && column instanceof ArrayType stored) {
      return new ArrayType(
          asStored(values.elementType(), stored.elementType()), values.containsNull());
    }
    if (given instanceof MapType values && column instanceof MapType stored) {
      return new MapType(
          asStored(values.keyType(), stored.keyType()),
          asStored(values.valueType(), stored.valueType()),
          values.valueContainsNull());
    }
    if (given instanceof StructType values && column instanceof StructType stored) {
      StructField[] fields = values.fields().clone();
      for (int index = 0; index < Math.min(fields.length, stored.length()); index++) {
        StructField field = fields[index];
        StructField kept = find(stored, List.of(field.name())).orElse(stored.fields()[index]);
        fields[index] =
            new StructField(
                field.name(),
                asStored(field.dataType(), kept.dataType()),
                field.nullable(),
                field.metadata());
      }
      return new StructType(fields);
    }
    boolean mayLose =
        column instanceof DateType
            ? given instanceof TimestampType || given instanceof TimestampNTZType
            : column instanceof NumericType
                && given instanceof NumericType
                && !Widening.holdsEveryValue(column, given);
    return mayLose ? column : given;
  }
}
