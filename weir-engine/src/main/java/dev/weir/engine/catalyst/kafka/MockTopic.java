package dev.weir.engine.catalyst.kafka;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.weir.engine.runtime.Scala;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.apache.spark.sql.execution.streaming.Source;
import org.apache.spark.sql.execution.streaming.runtime.LongOffset;
import org.apache.spark.sql.execution.streaming.runtime.StreamingExecutionRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * A table of Kafka records as a stream, a random few offsets at a time. Its position is the last
 * value of the column {@code offset} that was read, so a restart repeats a logged batch exactly,
 * and goes on rightly in a table that has grown or lost its oldest rows.
 */
public final class MockTopic implements Source, SupportsTriggerAvailableNow {
  /** How many offsets a batch takes; both ends are possible. */
  public record Steps(int fewest, int most) {}

  private final SparkSession spark;
  private final StructType schema;
  private final Steps steps;
  private final Supplier<NavigableMap<Long, List<InternalRow>>> byOffset;
  private final Random random = new Random();
  private volatile boolean catchingUp;

  private MockTopic(Dataset<Row> records, Steps steps) {
    this.spark = records.queryExecution().sparkSession();
    this.schema = records.schema();
    this.steps = steps;
    int offset = schema.fieldIndex("offset");
    this.byOffset =
        Suppliers.memoize(
            () ->
                Stream.of(records.queryExecution().executedPlan().executeCollect())
                    .collect(groupingBy(row -> row.getLong(offset), TreeMap::new, toList())));
  }

  public static Dataset<Row> of(Dataset<Row> records, Steps steps) {
    MockTopic topic = new MockTopic(records, steps);
    return org.apache.spark.sql.classic.Dataset.ofRows(
        topic.spark,
        new StreamingExecutionRelation(topic, topic.columns(), scala.Option.empty(), topic.spark));
  }

  private Seq<Attribute> columns() {
    return seq(list(DataTypeUtils.toAttributes(schema)));
  }

  private NavigableMap<Long, List<InternalRow>> after(@Nullable Offset position) {
    return position == null
        ? byOffset.get()
        : byOffset.get().tailMap(Long.parseLong(position.json()), false);
  }

  @Override
  public @Nullable Offset latestOffset(@Nullable Offset start, ReadLimit limit) {
    // Catching up ends at the first step of no offsets.
    int fewest = catchingUp ? Math.max(1, steps.fewest) : steps.fewest;
    int step = (int) random.nextLong(fewest, steps.most + 1L);
    Long last = Iterables.getLast(Iterables.limit(after(start).keySet(), step), null);
    return last == null ? start : new LongOffset(last);
  }

  @Override
  public @Nullable Offset reportLatestOffset() {
    return byOffset.get().isEmpty() ? null : new LongOffset(byOffset.get().lastKey());
  }

  @Override
  public Dataset<Row> getBatch(
      scala.Option<org.apache.spark.sql.execution.streaming.Offset> start,
      org.apache.spark.sql.execution.streaming.Offset end) {
    long last = Long.parseLong(end.json());
    List<InternalRow> batch =
        after(Scala.optional(start).orElse(null)).entrySet().stream()
            .takeWhile(entry -> entry.getKey() <= last)
            .flatMap(entry -> entry.getValue().stream())
            .toList();
    return org.apache.spark.sql.classic.Dataset.ofRows(
        spark, new LocalRelation(columns(), seq(batch), true, scala.Option.empty()));
  }

  @Override
  public void prepareForTriggerAvailableNow() {
    catchingUp = true;
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public scala.Option<org.apache.spark.sql.execution.streaming.Offset> getOffset() {
    return scala.Option.apply((LongOffset) reportLatestOffset());
  }

  @Override
  public Offset initialOffset() {
    return new LongOffset(Long.MIN_VALUE);
  }

  @Override
  public Offset deserializeOffset(String json) {
    return new LongOffset(Long.parseLong(json));
  }

  @Override
  public void commit(Offset end) {}

  @Override
  public void stop() {}

  @Override
  public String toString() {
    return "mockStream";
  }
}
