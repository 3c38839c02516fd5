package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.seq;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.stream.StreamException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.classic.ExpressionColumnNode;
import org.apache.spark.sql.functions;

/**
 * Shapes a stream's rows as its mode asks, and refuses a mode that cannot say what the stream does.
 */
final class SinkColumns {
  private final Flow flow;
  private final OutputMode mode;
  private final List<String> names;

  SinkColumns(LogicalPlan written, Flow flow, OutputMode mode) {
    this.flow = flow;
    this.mode = mode;
    this.names = List.of(written.schema().fieldNames());
    if (mode == OutputMode.APPEND && flow.retracts()) {
      throw new StreamException(
          "this result keeps changing, so it cannot be appended; save it with mode=\"changelog\", or group by a window that a watermark closes: by both window_start and window_end, or by window(...), over the very column that has the watermark");
    }
    if (mode == OutputMode.UPDATE && flow.deletes()) {
      throw new StreamException(
          "rows of this result can be deleted, which mode=\"update\" cannot say; use mode=\"changelog\"");
    }
    if (mode == OutputMode.COMPLETE && hasRowsOutsideGrouping(written)) {
      throw new StreamException(
          "mode=\"complete\" needs every row to come from an aggregate; use mode=\"append\"");
    }
  }

  private static boolean hasRowsOutsideGrouping(LogicalPlan node) {
    return node.isStreaming()
        && !StreamPlan.groups(node)
        && (node.children().isEmpty()
            || node.children().exists(SinkColumns::hasRowsOutsideGrouping));
  }

  /**
   * Returns the query's columns by position, since their names may repeat; then the change's symbol
   * and number.
   */
  Project numbered() {
    List<Attribute> columns =
        Stream.concat(flow.visible().stream(), flow.changes().stream()).toList();
    return new Project(
        seq(
            IntStream.range(0, columns.size())
                .mapToObj(index -> Expressions.alias(columns.get(index), "c" + index))
                .toList()),
        flow.plan());
  }

  /** Takes one batch of {@link #numbered} rows. */
  Dataset<Row> shape(Dataset<Row> batch, long number) {
    String symbol = flow.retracts() ? "c" + names.size() : "'+I'";
    Dataset<Row> rows = batch;
    if (mode == OutputMode.UPDATE && flow.retracts()) {
      rows = rows.where(functions.col(symbol).startsWith("+"));
    } else if (mode == OutputMode.CHANGELOG && flow.pairsBroken()) {
      // Half an update is an insert or a delete.
      String change = "c" + (names.size() + 1);
      String whole =
          "min(%1$s) over (partition by %2$s) <> max(%1$s) over (partition by %2$s)"
              .formatted(symbol, change);
      rows =
          rows.withColumn(
                  symbol,
                  functions.expr(
                      "case when %s then %2$s when %2$s like '+%%' then '+I' else '-D' end"
                          .formatted(whole, symbol)))
              .sortWithinPartitions(functions.col(change), functions.col(symbol).desc());
    }
    List<Column> columns = new ArrayList<>();
    if (mode == OutputMode.CHANGELOG) {
      columns.add((flow.retracts() ? functions.col(symbol) : functions.lit("+I")).as("_op"));
      columns.add(
          new Column(new ExpressionColumnNode(new BatchNumber(number), CurrentOrigin.get()))
              .as("_batch"));
    }
    IntStream.range(0, names.size())
        .forEach(index -> columns.add(functions.col("c" + index).as(names.get(index))));
    return rows.select(columns.toArray(Column[]::new));
  }
}
