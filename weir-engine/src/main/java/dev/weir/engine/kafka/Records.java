package dev.weir.engine.kafka;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.to_json;

import dev.weir.engine.core.ExactOptions;
import dev.weir.engine.core.Tables;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * How a table's rows become Kafka records.
 *
 * @param ids the columns that make the key, if any
 * @param alwaysJson whether a column named {@code value} is a field like any other
 */
record Records(StructType schema, List<String> ids, boolean isChangelog, boolean alwaysJson) {
  private static final List<String> CHANGE = List.of("_op", "_batch");
  private static final List<String> KAFKA_COLUMNS = List.of("key", "value", "headers", "partition");

  /** What a record that was loaded has besides, and the broker sets anew. */
  private static final List<String> SET_BY_BROKER =
      List.of("topic", "offset", "timestamp", "timestampType");

  Dataset<Row> of(Dataset<Row> rows) {
    if (ids.isEmpty()) {
      return sendsValueColumn()
          ? rows.select(columns(names().filter(KAFKA_COLUMNS::contains).toList()))
          : rows.select(json(names().toList()).as("value"));
    }
    Column key = json(ids).as("key");
    Column value = (sendsValueColumn() ? col("value") : json(data())).as("value");
    return isChangelog
        ? upserts(rows.select(key, value, expr("if(_op like '+%', 1, -1) as change")))
        : rows.select(key, value);
  }

  /** Returns the columns that no record will hold. */
  List<String> leftOut() {
    if (!sendsValueColumn()) {
      return List.of();
    }
    return data().stream()
        .filter(name ->
            ids.isEmpty()
                ? !KAFKA_COLUMNS.contains(name) && !SET_BY_BROKER.contains(name)
                : !name.equals("value") && ids.stream().noneMatch(name::equalsIgnoreCase))
        .toList();
  }

  /**
   * Gives one record for each key that changed. Changes of one id may lie in several tasks and in
   * any order, as when it leaves one group and enters another, so only their sum means anything.
   */
  private static Dataset<Row> upserts(Dataset<Row> changes) {
    return changes
        .repartition(col("key"))
        .groupBy("key", "value")
        .agg(expr("sum(change) as added"))
        .where("added <> 0")
        .groupBy("key")
        .agg(
            expr(
                """
                if(sum(greatest(added, 0)) > 1,
                   raise_error('idCols must tell the rows apart, but several have the key ' || key),
                   max(if(added > 0, value, null))) as value
                """));
  }

  /** A changelog without ids must keep its {@code _op}, which a bare value would lose. */
  private boolean sendsValueColumn() {
    return !alwaysJson
        && !(isChangelog && ids.isEmpty())
        && Stream.of(schema.fields()).anyMatch(Records::isValue);
  }

  private static boolean isValue(StructField field) {
    return field.name().equals("value")
        && (field.dataType() instanceof StringType || field.dataType() instanceof BinaryType);
  }

  private Stream<String> names() {
    return Stream.of(schema.fieldNames());
  }

  private List<String> data() {
    return names().skip(isChangelog ? CHANGE.size() : 0).toList();
  }

  private static Column json(List<String> names) {
    return to_json(struct(columns(names)), ExactOptions.JSON);
  }

  private static Column[] columns(List<String> names) {
    return names.stream().map(Tables::column).toArray(Column[]::new);
  }
}
