package dev.weir.engine.jdbc;

import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Schemas;
import dev.weir.engine.core.Tables;
import dev.weir.engine.runtime.jdbc.DatabaseException;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.engine.runtime.jdbc.TableName;
import dev.weir.lang.options.Option;
import dev.weir.lang.text.Rendered;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The definition of a table that a save finds missing. */
final class NewTable {
  static final Option<StructType> TYPES =
      Schemas.columnsOption(
          "createTableColumnTypes", "Types for a new table's columns, as in \"name varchar(64)\".");
  static final Option<Rendered> CLAUSES =
      Option.text("createTableOptions", "Text that ends the statement which creates the table.");

  private NewTable() {}

  static String definition(
      Link link, TableName name, Dataset<Row> rows, List<String> keys, Invocation invocation)
      throws SQLException {
    Map<String, DataType> chosen = new HashMap<>();
    for (StructField own : invocation.options().find(TYPES).orElseGet(StructType::new).fields()) {
      chosen.put(Tables.field(rows, own.name(), invocation.placeOf(TYPES)).name(), own.dataType());
    }
    StructType schema = rows.schema();
    int textKeys =
        (int)
            keys.stream().filter(key -> schema.apply(key).dataType() instanceof StringType).count();
    List<String> parts = new ArrayList<>();
    for (StructField column : schema.fields()) {
      boolean isKey = keys.contains(column.name());
      DataType type = chosen.getOrDefault(column.name(), column.dataType());
      parts.add(
          "%s %s%s"
              .formatted(
                  link.quote(column.name()),
                  typeOf(link, column.name(), type, isKey ? textKeys : 0),
                  isKey ? " not null" : ""));
    }
    if (!keys.isEmpty()) {
      parts.add("primary key (" + String.join(", ", link.quote(keys)) + ")");
    }
    return "create table %s (%s) %s"
        .formatted(
            name.quoted(link),
            String.join(", ", parts),
            invocation.options().find(CLAUSES).map(Rendered::text).orElse(""));
  }

  private static String typeOf(Link link, String column, DataType type, int textKeys)
      throws SQLException {
    try {
      return link.dialect().columnType(link, type, textKeys);
    } catch (IllegalArgumentException none) {
      throw new DatabaseException(
          "the database has no type for column '%s', which is %s; %s"
              .formatted(
                  column,
                  type.simpleString(),
                  type instanceof NullType
                      ? "cast its null to a type"
                      : "convert it, as with to_json"));
    }
  }
}
