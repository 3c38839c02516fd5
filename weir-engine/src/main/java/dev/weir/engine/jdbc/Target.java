package dev.weir.engine.jdbc;

import dev.weir.engine.core.ExactOptions;
import dev.weir.engine.core.Tables;
import dev.weir.engine.runtime.jdbc.ColumnFit;
import dev.weir.engine.runtime.jdbc.Field;
import dev.weir.engine.runtime.jdbc.Kind;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.engine.runtime.jdbc.TableName;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A table that exists, and which of its columns each of a save's goes into.
 *
 * @param fields in the order of the saved columns
 */
record Target(TableName name, List<Field> fields) {
  /** Returns empty if the table does not exist, and refuses a column that it lacks. */
  static Optional<Target> find(Link link, TableName name, Dataset<Row> rows, Position place)
      throws SQLException {
    return link.findFields(name.quoted(link))
        .map(all -> Stream.of(rows.columns()).map(column -> Columns.named(all, column, place)))
        .map(fields -> new Target(name, fields.toList()));
  }

  /** Returns the columns of a save as text, where they go into text. */
  Column[] converted(Dataset<Row> rows) {
    StructField[] columns = rows.schema().fields();
    return IntStream.range(0, columns.length)
        .mapToObj(index -> converted(columns[index], fields.get(index).kind()))
        .toArray(Column[]::new);
  }

  private static Column converted(StructField source, Kind target) {
    Column column = Tables.column(source.name());
    DataType type = source.dataType();
    if (type instanceof StructType || type instanceof MapType || type instanceof ArrayType) {
      return target == Kind.TEXT || target == Kind.OTHER
          ? functions.to_json(column, ExactOptions.JSON)
          : column;
    }
    return target == Kind.TEXT && !(type instanceof BinaryType) ? column.cast("string") : column;
  }

  /** Returns how each column is stored, and refuses one whose type cannot be. */
  List<ColumnFit> fits(Dataset<Row> rows, ZoneId zone) {
    StructField[] columns = rows.select(converted(rows)).schema().fields();
    return IntStream.range(0, columns.length)
        .mapToObj(index -> new ColumnFit(columns[index].dataType(), fields.get(index), zone))
        .toList();
  }

  /** Refuses a key that the table does not keep unique. */
  void requireUnique(Link link, List<Field> keys, Position place) throws SQLException {
    if (!link.dialect().keepsUnique(link, name, Columns.names(keys))) {
      throw new ScriptException(
          place,
          "the table %s has no primary key or unique index on %s"
              .formatted(name, String.join(", ", Columns.names(keys))),
          "add one; without it, a key may stand for several of its rows");
    }
  }
}
