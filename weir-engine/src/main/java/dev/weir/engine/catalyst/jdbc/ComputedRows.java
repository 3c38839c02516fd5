package dev.weir.engine.catalyst.jdbc;

import com.google.common.io.Closer;
import dev.weir.engine.catalyst.results.HeldChunks;
import dev.weir.engine.runtime.jdbc.Blocks;
import dev.weir.engine.runtime.jdbc.ColumnFit;
import dev.weir.engine.runtime.jdbc.Values;
import dev.weir.engine.runtime.rows.BlockReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;

/**
 * A table's rows, computed in full and then read on the driver. That lets one transaction write
 * them all, with nothing staged in the database, and keeps a query from seeing its own writes.
 */
public final class ComputedRows implements Closeable {
  private final Closer held = Closer.create();
  private final int width;
  private final HeldChunks blocks;

  public ComputedRows(Dataset<Row> table) throws IOException {
    QueryExecution query = table.queryExecution();
    this.width = table.schema().length();
    try {
      this.blocks =
          SQLExecution.withNewExecutionId(
              query,
              scala.Option.apply("save"),
              () -> {
                HeldChunks chunks =
                    held.register(
                        new HeldChunks(Blocks.of(query.toRdd().toJavaRDD(), table.schema())));
                chunks.compute();
                return chunks;
              });
    } catch (Exception failure) { // Spark throws checked exceptions without declaring them.
      held.close();
      throw failure;
    }
  }

  /** Returns the rows, which can be read once. */
  public Values as(List<ColumnFit> columns) {
    return new Values(new BlockReader(width).rows(blocks.fromStart()), columns);
  }

  @Override
  public void close() throws IOException {
    held.close();
  }
}
