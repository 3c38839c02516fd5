package dev.weir.engine.catalyst.results;

import com.google.common.io.Closer;
import dev.weir.engine.runtime.JsonRows;
import dev.weir.lang.results.Column;
import dev.weir.lang.results.ResultSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;

/**
 * Brings a table's rows to the driver as JSON, in order, without ever holding them all. A query
 * that fails gives no row.
 */
public final class ResultRows {
  /** Up to this many rows, Spark's own collect is used, which stops early under a limit. */
  private static final long FEW_ROWS = 100_000;

  private ResultRows() {}

  public static void deliver(Dataset<Row> table, ResultSink sink) {
    Dataset<Row> wanted =
        sink.mostRows().isPresent() ? table.limit(sink.mostRows().getAsInt()) : table;
    QueryExecution query = wanted.queryExecution();
    JsonRows json =
        new JsonRows(
            table.schema(),
            query.sparkSession().sessionState().conf().sessionLocalTimeZone(),
            sink.keepsNulls());
    SQLExecution.withNewExecutionId(
        query,
        scala.Option.apply("result"),
        () -> {
          try (Closer cleanUp = Closer.create()) {
            Iterator<byte[]> chunks = chunks(query, json, cleanUp);

            sink.schema(table.schema().json());
            sink.start(columnsOf(table));
            while (chunks.hasNext()) {
              for (String row : JsonRows.unpack(chunks.next())) {
                sink.row(row);
              }
            }
            sink.end();
            return true;
          } catch (IOException failure) {
            throw new UncheckedIOException(
                "cannot write the result: " + failure.getMessage(), failure);
          }
        });
  }

  private static Iterator<byte[]> chunks(QueryExecution query, JsonRows json, Closer cleanUp) {
    if (query.optimizedPlan().maxRows().exists(rows -> (Long) rows <= FEW_ROWS)
        || query.executedPlan() instanceof CommandResultExec) {
      return json.pack(Arrays.asList(query.executedPlan().executeCollect()).iterator());
    }
    return cleanUp.register(new HeldChunks(json.packEach(query.toRdd().toJavaRDD()))).compute();
  }

  public static List<Column> columnsOf(Dataset<Row> table) {
    return Stream.of(table.schema().fields())
        .map(field -> new Column(field.name(), field.dataType().simpleString()))
        .toList();
  }
}
