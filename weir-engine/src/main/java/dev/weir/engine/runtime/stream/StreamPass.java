package dev.weir.engine.runtime.stream;

import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.stream.Panes.Pane;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.streaming.state.StateStore;
import org.apache.spark.sql.execution.streaming.state.UnsafeRowPair;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;
import scala.Function2;
import scala.jdk.javaapi.CollectionConverters;

/** Applies one batch to one partition of a stream's grouping. A key changes at most once in it. */
public final class StreamPass {
  /** The watermark once the input is declared over. */
  public static final long END_OF_TIME = Long.MAX_VALUE;

  private static final String FAMILY = "default";

  /**
   * One batch of one operator.
   *
   * @param watermarkBefore judges which rows are late
   * @param watermark closes windows, in this same batch
   */
  public record Batch(
      StreamPhase phase,
      int operator,
      long watermarkBefore,
      long watermark,
      LongAccumulator lateRows)
      implements Function2<
              StateStore,
              scala.collection.Iterator<InternalRow>,
              scala.collection.Iterator<InternalRow>>,
          Serializable {
    @Override
    public scala.collection.Iterator<InternalRow> apply(
        StateStore store, scala.collection.Iterator<InternalRow> input) {
      try {
        StreamPass pass = new StreamPass(this, store);
        CollectionConverters.asJava(input).forEachRemaining(pass::take);
        List<InternalRow> output = pass.finish();
        // Before any row leaves, since a reader may stop early.
        store.commit();
        return CollectionConverters.asScala(output.iterator());
      } finally {
        if (!store.hasCommitted()) {
          store.abort();
        }
      }
    }
  }

  private final Batch batch;
  private final StreamPhase phase;
  private final StateStore store;
  private final Panes panes;
  private final UnsafeProjection keyOf;
  private final UnsafeProjection writeState;
  private final UnsafeProjection writeOutput;
  private final Map<UnsafeRow, List<Pane>> loaded = new LinkedHashMap<>();
  private final List<InternalRow> output = new ArrayList<>();
  private long changeNumber;

  private StreamPass(Batch batch, StateStore store) {
    this.batch = batch;
    this.phase = batch.phase;
    this.store = store;
    this.panes = new Panes(phase);
    this.keyOf = Rows.projection(phase.keyTypes(), 0);
    this.writeState = UnsafeProjection.create(phase.stateType());
    this.writeOutput = Rows.projection(phase.outputTypes(), 0);
    this.changeNumber = ((long) batch.operator << 54) | ((long) TaskContext.getPartitionId() << 36);
  }

  private List<Pane> panesOf(UnsafeRow key) {
    List<Pane> open = loaded.get(key);
    if (open == null) {
      open = panes.restore(store.get(key, FAMILY));
      loaded.put(key.copy(), open);
    }
    return open;
  }

  private void take(InternalRow row) {
    if (batch.watermarkBefore == END_OF_TIME) {
      throw new StreamException(
          "this checkpoint was ended by until=\"end\", and there is new input; use another checkpointLocation, and until=\"caughtUp\" to be able to go on");
    }
    Pane pane =
        paneFor(
            panesOf(keyOf.apply(row)),
            row.getLong(phase.startOrdinal()),
            row.getLong(phase.endOrdinal()));
    if (pane == null) {
      batch.lateRows.add(row.getBoolean(phase.isLastWindowOrdinal()) ? 1 : 0);
      return;
    }
    if (!pane.touched) {
      pane.touched = true;
      pane.before = phase.emits() == StreamPhase.Emits.CHANGES ? panes.result(pane) : null;
    }
    panes.apply(pane, row, row.getUTF8String(phase.changeOrdinal()).getByte(0) == '-');
  }

  /**
   * Returns null if the window has closed. A session is judged after merging with the open ones.
   */
  private @Nullable Pane paneFor(List<Pane> open, long start, long end) {
    Pane found = null;
    for (Iterator<Pane> each = open.iterator(); each.hasNext(); ) {
      Pane pane = each.next();
      if (!phase.mergesWindows() && pane.start == start && pane.end == end) {
        return pane;
      }
      if (phase.mergesWindows() && pane.start <= end && start <= pane.end) {
        if (found == null) {
          found = pane;
        } else {
          panes.merge(found, pane);
          each.remove();
        }
      }
    }
    if (found == null) {
      if (isClosed(end, batch.watermarkBefore)) {
        return null;
      }
      found = panes.create(start, end);
      open.add(found);
    }
    found.start = Math.min(found.start, start);
    found.end = Math.max(found.end, end);
    return found;
  }

  private boolean isClosed(long end, long watermark) {
    return phase.closes() && end <= watermark;
  }

  private List<InternalRow> finish() {
    boolean everything = phase.emits() == StreamPhase.Emits.EVERYTHING;
    if (everything || (phase.closes() && batch.watermark > batch.watermarkBefore)) {
      for (scala.collection.Iterator<UnsafeRowPair> all = store.iterator(FAMILY); all.hasNext(); ) {
        UnsafeRowPair stored = all.next();
        if (everything || panes.anyEndsBy(stored.value(), batch.watermark)) {
          panesOf(stored.key());
        }
      }
    }
    loaded.forEach(
        (key, open) -> {
          open.forEach(pane -> emit(key, pane));
          open.removeIf(pane -> pane.rows == 0 || isClosed(pane.end, batch.watermark));
          if (open.isEmpty()) {
            store.remove(key, FAMILY);
          } else {
            store.put(key, writeState.apply(panes.store(open)), FAMILY);
          }
        });
    return output;
  }

  private void emit(UnsafeRow key, Pane pane) {
    boolean due =
        switch (phase.emits()) {
          case CHANGES -> pane.touched;
          case CLOSED_WINDOWS -> isClosed(pane.end, batch.watermark);
          case EVERYTHING -> true;
        };
    InternalRow after = due ? panes.result(pane) : null;
    if (Objects.equals(pane.before, after)) {
      return;
    }
    changeNumber++;
    if (pane.before != null) {
      emit(key, pane, pane.before, after == null ? Change.DELETE : Change.OLD_VALUE);
    }
    if (after != null) {
      emit(key, pane, after, pane.before == null ? Change.INSERT : Change.NEW_VALUE);
    }
  }

  private void emit(UnsafeRow key, Pane pane, InternalRow results, Change change) {
    InternalRow window = new GenericInternalRow(new Object[] {pane.start, pane.end});
    InternalRow marks =
        new GenericInternalRow(new Object[] {UTF8String.fromString(change.symbol()), changeNumber});
    output.add(
        writeOutput
            .apply(new JoinedRow(new JoinedRow(key, window), new JoinedRow(results, marks)))
            .copy());
  }
}
