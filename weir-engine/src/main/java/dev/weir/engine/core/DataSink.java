package dev.weir.engine.core;

import dev.weir.lang.text.Rendered;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** A format that {@code save} writes. */
public interface DataSink extends Declaration {
  /** What to write, and what to do about data that is already there. */
  record Saving(Rendered table, SaveMode mode, List<Rendered> partitionBy) {
    /** Returns the table, and refuses a partition column that it lacks. */
    public Dataset<Row> tableIn(Workspace workspace) {
      Dataset<Row> rows = workspace.table(table);
      partitionBy.forEach(column -> Tables.field(rows, column.text(), column.position()));
      return rows;
    }
  }

  /** Checks what it can without Spark, and returns the step that writes. */
  Step save(Invocation invocation, Saving saving);
}
