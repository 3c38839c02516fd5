package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.partial;

import com.google.common.base.Suppliers;
import dev.weir.engine.catalyst.nodes.Datasets;
import dev.weir.engine.files.Locations;
import dev.weir.engine.runtime.Scala;
import dev.weir.engine.runtime.text.ReadOptions;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.optimizer.InlineCTE;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.StreamingRelationV2;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.streaming.runtime.StreamingExecutionRelation;
import org.apache.spark.sql.execution.streaming.runtime.StreamingRelation;
import scala.Tuple2;

/** Makes a stream of a table, and tells what a stream reads. */
public final class StreamSources {
  private StreamSources() {}

  /**
   * Returns a batch table as a stream that ends. Its rows are fetched when the stream first runs.
   * It keeps no position, so any number of streams can read it.
   */
  public static Dataset<Row> replay(Dataset<Row> table, int rowsPerBatch) {
    SparkSession spark = table.queryExecution().sparkSession();
    Supplier<List<InternalRow>> rows =
        Suppliers.memoize(() -> List.of(table.queryExecution().executedPlan().executeCollect()));
    CountingSource source =
        new CountingSource(spark, table.schema()) {
          @Override
          long next(long count) {
            return Math.min(count + rowsPerBatch, available());
          }

          @Override
          long available() {
            return rows.get().size();
          }

          @Override
          List<InternalRow> rows(long from, long to) {
            return rows.get().subList((int) from, (int) to);
          }
        };
    return Datasets.of(spark, source.relation());
  }

  /**
   * Returns a table's plan with each {@code with} query in its place, where its streams can be
   * seen.
   */
  static LogicalPlan planOf(Dataset<Row> table) {
    return new InlineCTE(true, false).apply(table.queryExecution().analyzed());
  }

  /** Tells whether a table reads a folder, whose path is qualified, as a stream. */
  public static boolean reads(Dataset<Row> table, Path folder, Configuration hadoop) {
    return list(planOf(table).collectLeaves()).stream()
        .flatMap(leaf ->
            leaf instanceof StreamingRelation files
                ? Scala.optional(files.dataSource().options().get("path")).stream()
                : Stream.empty())
        .anyMatch(path -> folder.equals(new Path(Locations.qualified(path, hadoop))));
  }

  /**
   * Returns what each of a plan's streams reads, in the order in which Spark keeps their offsets.
   */
  static List<String> names(LogicalPlan plan) {
    return list(plan.collectLeaves()).stream()
        .filter(LogicalPlan::isStreaming)
        .map(StreamSources::nameOf)
        .toList();
  }

  private static String nameOf(LogicalPlan leaf) {
    if (leaf instanceof StreamingRelation files) {
      return files.dataSource().options().getOrElse("path", files::sourceName);
    }
    if (leaf instanceof StreamingRelationV2 source) {
      return Stream.of("subscribe", "subscribePattern", "assign")
          .map(source.extraOptions()::get)
          .filter(Objects::nonNull)
          .findFirst()
          .map(topics -> "the topic " + topics)
          .orElse(source.sourceName());
    }
    return "a replay";
  }

  /** Tells whether all of a table's streams are replays, so that it ends by itself. */
  public static boolean ends(Dataset<Row> table) {
    return list(planOf(table).collectLeaves()).stream()
        .allMatch(leaf -> !leaf.isStreaming() || leaf instanceof StreamingExecutionRelation);
  }

  /**
   * Makes a plan's streams use a run's settings, and send their malformed events to its side path
   * if it has one.
   */
  static LogicalPlan forRun(LogicalPlan plan, RunContext run) {
    return plan.transformUp(
        partial(node -> {
          if (node instanceof StreamingRelation files) {
            DataSource old = files.dataSource();
            DataSource source =
                new DataSource(
                    run.session(),
                    old.className(),
                    old.paths(),
                    old.userSpecifiedSchema(),
                    old.partitionColumns(),
                    old.bucketSpec(),
                    run.side()
                        .map(side ->
                            old.options().$plus(new Tuple2<>(ReadOptions.SIDE_PATH, side.folder())))
                        .orElse(old.options()),
                    old.catalogTable());
            return new StreamingRelation(source, files.sourceName(), files.output());
          }
          return node.isStreaming() && run.side().isPresent()
              ? (LogicalPlan)
                  node.transformExpressionsUp(
                      partial(part ->
                          part instanceof DivertsMalformed decoder
                              ? decoder.divertingTo(run.side().get())
                              : part))
              : node;
        }));
  }
}
