package dev.weir.engine.catalyst.jdbc;

import dev.weir.engine.catalyst.nodes.Datasets;
import dev.weir.engine.runtime.jdbc.Cursor;
import dev.weir.engine.runtime.jdbc.Database;
import dev.weir.engine.runtime.jdbc.Field;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Makes a table of what a native statement returns. */
public final class Results {
  private Results() {}

  /** Reads every row now, since the statement must not run again. */
  public static Dataset<Row> table(SparkSession spark, ResultSet rows, Database database)
      throws SQLException {
    List<Field> fields =
        Field.allOf(rows.getMetaData(), database.dialect()).stream()
            .map(database.dialect()::asReturned)
            .toList();
    StructType schema =
        DataTypes.createStructType(
            fields.stream()
                .map(field -> DataTypes.createStructField(field.name(), field.type(), true))
                .toList());
    List<InternalRow> all = new ArrayList<>();
    new Cursor(rows, fields, database).forEachRemaining(row -> all.add(row.copy()));
    return Datasets.local(spark, schema, all);
  }
}
