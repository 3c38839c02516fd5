package dev.weir.engine.runtime.python;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import dev.weir.engine.runtime.Rows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Calls Python on a task's rows a batch at a time. While Python works on one batch, the task hands
 * on the one before and gathers the one after.
 *
 * <p>An input row holds the arguments, whether to call at all, and the columns to keep. An output
 * row holds those columns and the result.
 */
public final class BatchedCalls extends AbstractIterator<InternalRow> {
  private static final int FIRST_ROWS = 32;
  private static final int MOST_ROWS = 32_768;
  private static final int GROWTH = 8;
  private static final int MOST_KEPT_BYTES = 16 << 20;

  /** Batches of slow code stay small, so that the time limit meets only code that hangs. */
  private static final double SHARE_OF_TIME_LIMIT = 0.05;

  private static final class Batch {
    final List<UnsafeRow> kept = new ArrayList<>();
    final BitSet called = new BitSet();
    byte[] arguments = new byte[0];
    Worker.@Nullable Pending pending;
  }

  private final BoundPython function;
  private final Message request;
  private final Iterator<InternalRow> input;
  private final int guard;
  private final UnsafeProjection keep;
  private final JoinedRow joined = new JoinedRow();
  private final InternalRow noResult = new GenericInternalRow(1);

  private int wantedRows = FIRST_ROWS;
  private Batch sent = new Batch();
  private Batch answered = new Batch();
  private @Nullable BatchReader results;
  private int nextRow;
  private int nextResult;

  public BatchedCalls(BoundPython function, List<DataType> keptTypes, Iterator<InternalRow> input) {
    this.function = function;
    this.request = function.request(Map.of());
    this.input = input;
    this.guard = function.arguments().length();
    this.keep = Rows.projection(keptTypes, guard + 1);
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) this::end);
  }

  @Override
  protected @Nullable InternalRow computeNext() {
    while (nextRow == answered.kept.size()) {
      if (sent.kept.isEmpty() && !input.hasNext()) {
        return endOfData();
      }
      advance();
    }
    InternalRow result =
        answered.called.get(nextRow) ? requireNonNull(results).row(nextResult++) : noResult;
    return joined.apply(answered.kept.get(nextRow++), result);
  }

  private void advance() {
    Batch next = gather();
    closeResults();
    if (sent.pending != null) {
      results = function.receive(sent.pending);
      double affordable =
          sent.called.cardinality() * SHARE_OF_TIME_LIMIT / sent.pending.shareOfLimit();
      wantedRows =
          (int) Math.max(1, Math.min(affordable, Math.min(MOST_ROWS, wantedRows * GROWTH)));
    }
    answered = sent;
    nextRow = 0;
    nextResult = 0;
    sent = next;
    if (!next.called.isEmpty()) {
      next.pending = function.send(request.carrying(next.arguments));
    }
  }

  private Batch gather() {
    Batch batch = new Batch();
    try (BatchWriter arguments = new BatchWriter(function.arguments(), function.zone())) {
      long keptBytes = 0;
      int calls = 0;
      boolean full = false;
      while (!full && input.hasNext()) {
        InternalRow row = input.next();
        if (row.getBoolean(guard)) {
          batch.called.set(batch.kept.size());
          arguments.add(row);
          full = ++calls == wantedRows || arguments.isFull();
        }
        UnsafeRow kept = keep.apply(row);
        kept = kept.numFields() == 0 ? kept : kept.copy();
        batch.kept.add(kept);
        keptBytes += kept.getSizeInBytes();
        full |= batch.kept.size() == MOST_ROWS || keptBytes > MOST_KEPT_BYTES;
      }
      batch.arguments = arguments.toBytes();
    }
    return batch;
  }

  /** After a limit the worker may finish its batch, which is cheaper than starting another. */
  private void end(TaskContext task) {
    if (sent.pending != null && (task.isFailed() || task.isInterrupted())) {
      sent.pending.cancel();
    }
    closeResults();
  }

  private void closeResults() {
    if (results != null) {
      results.close();
      results = null;
    }
  }
}
