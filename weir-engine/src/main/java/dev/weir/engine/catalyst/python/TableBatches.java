package dev.weir.engine.catalyst.python;

import dev.weir.engine.catalyst.time.ZoneNames;
import dev.weir.engine.runtime.python.BatchWriter;
import java.util.Iterator;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import scala.jdk.javaapi.CollectionConverters;

/** Brings a table to the driver as Arrow batches, a partition at a time. */
public final class TableBatches {
  private TableBatches() {}

  /** Returns the number of rows. */
  public static long send(Dataset<Row> table, Consumer<byte[]> receiver) {
    QueryExecution query = table.queryExecution();
    String zone = ZoneNames.of(query.sparkSession().sessionState().conf());
    return SQLExecution.withNewExecutionId(
        query,
        scala.Option.apply("training"),
        () -> {
          Iterator<InternalRow> rows =
              CollectionConverters.asJava(query.executedPlan().executeToIterator());
          long count = 0;
          while (rows.hasNext()) {
            try (BatchWriter batch = new BatchWriter(table.schema(), zone)) {
              do {
                batch.add(rows.next());
                count++;
              } while (rows.hasNext() && !batch.isFull());
              receiver.accept(batch.toBytes());
            }
          }
          return count;
        });
  }
}
