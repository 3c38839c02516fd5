package dev.weir.engine.catalyst.coercion;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;

import dev.weir.engine.catalyst.nodes.Expressions;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.runtime.BoxedUnit;

/**
 * Checks the {@link Assignments} of an insert into a table of the catalog, for whose rows Delta has
 * its own rule, and the values in any insert's {@code partition} clause.
 */
public final class CheckInserts extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return conf().ansiEnabled() ? plan.resolveOperatorsUp(partial(this::checked)) : plan;
  }

  private LogicalPlan checked(LogicalPlan node) {
    if (node instanceof InsertIntoStatement insert && isReady(insert)) {
      for (StructField column : insert.table().schema().fields()) {
        fixedValue(column, insert)
            .ifPresent(text -> requireFit(text, column.name(), column.dataType()));
      }
      return insert.withNewChildInternal(
          Assignments.checked(insert.query(), filledColumns(insert), insert.byName()));
    }
    if (node instanceof V2WriteCommand write) {
      write
          .query()
          .foreach(part -> {
            list(part.expressions()).forEach(CheckInserts::checkFixedValue);
            return BoxedUnit.UNIT;
          });
    }
    return node;
  }

  /** For a Delta table, Spark has already made columns of the clause. */
  private static void checkFixedValue(Expression column) {
    if (column instanceof Alias named
        && named.child() instanceof Cast cast
        && cast.getTagValue(Cast.BY_TABLE_INSERTION()).isDefined()
        && cast.child() instanceof Literal given
        && given.value() instanceof UTF8String text) {
      requireFit(text.toString(), named.name(), cast.dataType());
    }
  }

  /** Spark's parser keeps such a value as text. */
  private static void requireFit(String text, String column, DataType type) {
    Optional<Expression> value = Optional.empty();
    if (type instanceof DecimalType && NumberUtils.isParsable(text)) {
      value = Optional.of(Expressions.literal(new BigDecimal(text)));
    } else if (type instanceof DateType && !text.isEmpty()) {
      value = Optional.of(Expressions.cast(Expressions.literal(text), DataTypes.TimestampNTZType));
    }
    value.ifPresent(given -> Assignments.checked(given, column, type).eval(InternalRow.empty()));
  }

  private boolean isReady(InsertIntoStatement insert) {
    return insert.table().resolved()
        && insert.query().resolved()
        && !(insert.table() instanceof DataSourceV2Relation);
  }

  private StructType filledColumns(InsertIntoStatement insert) {
    StructType table = insert.table().schema();
    Stream<StructField> columns =
        insert.userSpecifiedCols().isEmpty()
            ? Stream.of(table.fields()).filter(column -> fixedValue(column, insert).isEmpty())
            : list(insert.userSpecifiedCols()).stream()
                .flatMap(name -> Assignments.find(table, List.of(name)).stream());
    return new StructType(columns.toArray(StructField[]::new));
  }

  /** A null comes as an empty text. */
  private Optional<String> fixedValue(StructField column, InsertIntoStatement insert) {
    return list(insert.partitionSpec().toSeq()).stream()
        .filter(partition -> (Boolean) conf().resolver().apply(partition._1(), column.name()))
        .filter(partition -> partition._2().isDefined())
        .findFirst()
        .map(partition -> Objects.requireNonNullElse(partition._2().get(), ""));
  }
}
