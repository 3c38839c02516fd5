package dev.weir.engine.catalyst.coercion;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Makes a write refuse a value that its column would round or cut, as Spark's casts do. */
public final class Assignments {
  private Assignments() {}

  /**
   * Returns the rows of an insert, with a check on each value that needs one.
   *
   * @param columns those that the query fills, in its order unless {@code byName}
   */
  public static LogicalPlan checked(LogicalPlan query, StructType columns, boolean byName) {
    if (query.exists(
        node -> node.expressions().exists(value -> value.exists(MustFit.class::isInstance)))) {
      return query;
    }
    List<NamedExpression> values = new ArrayList<>();
    for (Attribute given : list(query.output())) {
      Optional<StructField> column =
          byName
              ? find(columns, List.of(given.name()))
              : Stream.of(columns.fields()).skip(values.size()).findFirst();
      values.add(
          column
              .map(found -> checked(given, found.name(), found.dataType()))
              .filter(MustFit.class::isInstance)
              .<NamedExpression>map(value -> Expressions.alias(value, given.name()))
              .orElse(given));
    }
    return values.stream().allMatch(Attribute.class::isInstance)
        ? query
        : new Project(seq(values), query);
  }

  public static Optional<StructField> find(StructType columns, List<String> name) {
    return Stream.of(columns.fields())
        .filter(field -> (Boolean) SQLConf.get().resolver().apply(field.name(), name.get(0)))
        .findFirst()
        .flatMap(field ->
            name.size() > 1 && field.dataType() instanceof StructType inner
                ? find(inner, name.subList(1, name.size()))
                : Optional.of(field));
  }

  public static Expression checked(Expression value, String column, DataType type) {
    DataType stored = asStored(value.dataType(), type);
    return value instanceof MustFit || stored.equals(value.dataType())
        ? value
        : new MustFit(value, column, stored, SQLConf.get().sessionLocalTimeZone());
  }

  /** Returns the given type, with the column's in each place where that may lose something. */
  private static DataType asStored(DataType given, DataType column) {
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
