package dev.weir.engine.core;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;

/** A table as one row for each of its cells, so that one small query profiles all its columns. */
public final class Cells {
  /** The column with the index of a cell's own column. */
  public static final String POSITION = "position";

  private Cells() {}

  /** Each cell becomes the same few named parts, whose types do not depend on its own. */
  public static Dataset<Row> of(
      Dataset<Row> table,
      List<StructField> fields,
      BiFunction<Column, DataType, List<Column>> parts) {
    List<Column> cells = new ArrayList<>();
    for (StructField field : fields) {
      List<Column> cell =
          new ArrayList<>(parts.apply(Tables.column(field.name()), field.dataType()));
      cell.add(functions.lit(cells.size()).as(POSITION));
      cells.add(functions.struct(cell.toArray(Column[]::new)));
    }
    return table.select(functions.inline(functions.array(cells.toArray(Column[]::new))));
  }
}
