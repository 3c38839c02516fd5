package dev.weir.engine.runtime.stream;

import com.google.common.collect.AbstractIterator;
import dev.weir.engine.runtime.aggregate.GroupTable;
import dev.weir.engine.runtime.rows.BlockShuffle;
import dev.weir.engine.runtime.rows.RowBatch;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Iterator;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * The side of an operator before its shuffle. It drops late rows, and packs the others into blocks.
 *
 * <p>Where it pays, rows are aggregated first. Sending a state costs about as much as sending two
 * rows for each aggregate that has had input, so a task stops aggregating once a full table has not
 * saved that much. A task with few rows never starts.
 */
public final class Sender extends AbstractIterator<Tuple2<Integer, byte[]>> {
  static final byte ROWS = 0;
  static final byte STATES = 1;

  private static final int ROWS_BEFORE_AGGREGATING = 1024;

  /** Few enough to stay in the processor's cache. */
  private static final int MOST_GROUPS = 32_768;

  private final Queue<Tuple2<Integer, byte[]>> ready = new ArrayDeque<>();
  private final Iterator<InternalRow> input;
  private final Operator operator;
  private final int partitions;
  private final long watermark;
  private final int end;
  private final Consumer<InternalRow> dropLate;
  private final BlockShuffle rows;
  private final RowBatch gathered;
  private @Nullable GroupTable table;
  private long taken;
  private boolean over;

  private Sender(Operator operator, Batch batch, int partitions, Iterator<InternalRow> input) {
    // Whether a row is late for a session depends on the open ones, which are not known here.
    Optional<Lateness> lateness =
        operator.lateness().filter(windows -> operator instanceof GroupOperator);
    this.input = input;
    this.operator = operator;
    this.partitions = partitions;
    this.watermark = batch.watermarkBefore();
    this.end = lateness.map(Lateness::end).orElse(Operator.ABSENT);
    this.dropLate = lateness.map(windows -> windows.dropper(batch)).orElse(row -> {});
    this.rows = shuffleOf(ROWS);
    this.gathered = new RowBatch(operator.inputWidth());
  }

  private BlockShuffle shuffleOf(byte tag) {
    return new BlockShuffle(
        operator.keyTypes().subList(0, operator.partitionKeys()), partitions, tag, ready);
  }

  public static JavaRDD<byte[]> shuffle(
      RDD<InternalRow> input, Operator operator, Batch batch, int partitions) {
    return BlockShuffle.of(
        input,
        partitions,
        rows ->
            rows.hasNext()
                ? new Sender(operator, batch, partitions, rows)
                : Collections.emptyIterator());
  }

  @Override
  protected @Nullable Tuple2<Integer, byte[]> computeNext() {
    while (ready.isEmpty() && input.hasNext()) {
      take((UnsafeRow) input.next());
    }
    if (ready.isEmpty() && !over) {
      over = true;
      if (table != null) {
        table.add(gathered);
        sendStates(table);
      }
      rows.flush();
    }
    return ready.isEmpty() ? endOfData() : ready.remove();
  }

  private void take(UnsafeRow row) {
    if (end != Operator.ABSENT && row.getLong(end) <= watermark) {
      dropLate.accept(row);
    } else if (table != null) {
      gathered.add(row);
      if (gathered.isFull()) {
        aggregate(table);
      }
    } else {
      rows.add(row);
      if (++taken == ROWS_BEFORE_AGGREGATING
          && operator instanceof GroupOperator groups
          && groups.aggregatesEarly()) {
        // A key's rows must arrive in order.
        rows.flush();
        table = new GroupTable(groups.phase());
        table.limitGroups(MOST_GROUPS);
      }
    }
  }

  private void aggregate(GroupTable groups) {
    boolean full = groups.add(gathered);
    gathered.clear();
    if (full) {
      boolean pays = groups.rows() >= (2L + 2L * groups.accumulators().callsUsed()) * groups.size();
      sendStates(groups);
      table = pays ? groups : null;
    }
  }

  private void sendStates(GroupTable groups) {
    BlockShuffle states = shuffleOf(STATES);
    for (int group = 0; group < groups.size(); group++) {
      states.add(groups.storedWhereUsed(group));
    }
    states.flush();
    groups.clear();
  }
}
