package dev.weir.engine.catalyst.stream;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.base.Suppliers;
import dev.weir.engine.runtime.Scala;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.optimizer.InlineCTE;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.apache.spark.sql.execution.streaming.Source;
import org.apache.spark.sql.execution.streaming.runtime.LongOffset;
import org.apache.spark.sql.execution.streaming.runtime.StreamingExecutionRelation;
import org.apache.spark.sql.execution.streaming.runtime.StreamingRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Streams whose rows lie on the driver: a table that is replayed, and the signal that input is
 * over.
 */
public final class StreamSources {
  private StreamSources() {}

  /**
   * Returns a batch table as a stream that ends. Its rows are fetched when the stream first runs.
   */
  public static Dataset<Row> replay(Dataset<Row> table, int rowsPerBatch) {
    org.apache.spark.sql.classic.SparkSession spark = table.queryExecution().sparkSession();
    Supplier<List<InternalRow>> rows =
        Suppliers.memoize(() -> List.of(table.queryExecution().executedPlan().executeCollect()));
    Counted source =
        new Counted(
            spark,
            table.schema(),
            () -> rows.get().size(),
            rowsPerBatch,
            (from, to) -> rows.get().subList(from, to));
    return org.apache.spark.sql.classic.Dataset.ofRows(spark, source.relation());
  }

  /**
   * Returns a stream with no rows, which has one batch once {@code over} holds, and then calls
   * {@code reached}.
   */
  static LogicalPlan endSignal(
      org.apache.spark.sql.classic.SparkSession spark,
      StructType schema,
      BooleanSupplier over,
      Runnable reached) {
    return new Counted(
            spark,
            schema,
            () -> over.getAsBoolean() ? 1 : 0,
            1,
            (from, to) -> {
              reached.run();
              return List.of();
            })
        .relation();
  }

  static boolean readsInSteps(LogicalPlan node) {
    return node instanceof StreamingExecutionRelation
        || (node instanceof StreamingRelation files
            && files
                .dataSource()
                .options()
                .keySet()
                .exists(option -> option.matches("(?i)max\\w+PerTrigger")));
  }

  /**
   * Returns a table's plan with each {@code with} query in its place, where its streams can be
   * seen.
   */
  static LogicalPlan planOf(Dataset<Row> table) {
    return new InlineCTE(true, false).apply(table.queryExecution().analyzed());
  }

  /** Returns the folders that a table reads as streams. */
  public static List<String> folders(Dataset<Row> table) {
    return list(planOf(table).collectLeaves()).stream()
        .flatMap(
            leaf ->
                leaf instanceof StreamingRelation files
                    ? Scala.optional(files.dataSource().options().get("path")).stream()
                    : Stream.empty())
        .distinct()
        .toList();
  }

  /** Tells whether all of a table's streams are replays, so that it ends by itself. */
  public static boolean ends(Dataset<Row> table) {
    return list(planOf(table).collectLeaves()).stream()
        .allMatch(leaf -> !leaf.isStreaming() || leaf instanceof StreamingExecutionRelation);
  }

  /**
   * A source whose offset counts its items. It keeps no position, so any number of streams can read
   * it.
   */
  private static final class Counted implements Source, SupportsTriggerAvailableNow {
    private final org.apache.spark.sql.classic.SparkSession spark;
    private final StructType schema;
    private final IntSupplier available;
    private final int step;
    private final BiFunction<Integer, Integer, List<InternalRow>> rows;

    Counted(
        org.apache.spark.sql.classic.SparkSession spark,
        StructType schema,
        IntSupplier available,
        int step,
        BiFunction<Integer, Integer, List<InternalRow>> rows) {
      this.spark = spark;
      this.schema = schema;
      this.available = available;
      this.step = step;
      this.rows = rows;
    }

    LogicalPlan relation() {
      return new StreamingExecutionRelation(this, columns(), scala.Option.empty(), spark);
    }

    private Seq<Attribute> columns() {
      return seq(list(DataTypeUtils.toAttributes(schema)));
    }

    private static int count(@Nullable Offset offset) {
      return offset == null ? 0 : Integer.parseInt(offset.json());
    }

    @Override
    public StructType schema() {
      return schema;
    }

    @Override
    public @Nullable Offset latestOffset(@Nullable Offset start, ReadLimit limit) {
      long next = Math.min((long) count(start) + step, available.getAsInt());
      return next > count(start) ? new LongOffset(next) : start;
    }

    @Override
    public Dataset<Row> getBatch(
        scala.Option<org.apache.spark.sql.execution.streaming.Offset> start,
        org.apache.spark.sql.execution.streaming.Offset end) {
      List<InternalRow> batch = rows.apply(count(Scala.optional(start).orElse(null)), count(end));
      return org.apache.spark.sql.classic.Dataset.ofRows(
          spark, new LocalRelation(columns(), seq(batch), true, scala.Option.empty()));
    }

    @Override
    public scala.Option<org.apache.spark.sql.execution.streaming.Offset> getOffset() {
      throw new IllegalStateException(
          "Spark asks a source with admission control for latestOffset");
    }

    @Override
    public Offset initialOffset() {
      return new LongOffset(0);
    }

    @Override
    public Offset deserializeOffset(String json) {
      return new LongOffset(Long.parseLong(json));
    }

    @Override
    public void commit(Offset end) {}

    @Override
    public void prepareForTriggerAvailableNow() {}

    @Override
    public void stop() {}
  }
}
