package dev.weir.engine.catalyst.stream;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Suppliers;
import dev.weir.engine.catalyst.nodes.Datasets;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * A table of Kafka records as a stream, a random few offsets at a time. It counts by the column
 * {@code offset} and not by rows, so a restart goes on rightly in a table that has grown or lost
 * its oldest rows.
 */
public final class MockTopic extends CountingSource {
  /** How many offsets a batch takes; both ends are possible. */
  public record Steps(int fewest, int most) {}

  private final Steps steps;
  private final Supplier<NavigableMap<Long, List<InternalRow>>> byOffset;
  private final Random random = new Random();

  private MockTopic(Dataset<Row> records, Steps steps) {
    super(records.queryExecution().sparkSession(), records.schema());
    int offset = records.schema().fieldIndex("offset");
    this.steps = steps;
    this.byOffset =
        Suppliers.memoize(() ->
            Stream.of(records.queryExecution().executedPlan().executeCollect())
                .collect(groupingBy(row -> row.getLong(offset), TreeMap::new, toList())));
  }

  public static Dataset<Row> of(Dataset<Row> records, Steps steps) {
    return Datasets.withPlan(records, new MockTopic(records, steps).relation());
  }

  @Override
  long next(long count) {
    // A step of no offsets would look like the end of the input.
    long step = random.nextLong(Math.max(1, steps.fewest), steps.most + 1L);
    return byOffset.get().tailMap(count).keySet().stream()
        .limit(step)
        .mapToLong(offset -> offset + 1)
        .max()
        .orElse(count);
  }

  @Override
  long available() {
    return byOffset.get().isEmpty() ? 0 : byOffset.get().lastKey() + 1;
  }

  @Override
  List<InternalRow> rows(long from, long to) {
    return byOffset.get().subMap(from, to).values().stream().flatMap(List::stream).toList();
  }
}
