package dev.weir.engine.runtime.stream;

import dev.weir.engine.runtime.rows.BlockReader;
import dev.weir.engine.runtime.rows.RowBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** Keeps a partition's state live between batches, and its changes in {@link StateFiles}. */
final class LiveBacking implements Backing {
  /** Opening a file costs about as much as reading this much. */
  private static final long FILE_BYTES = 64 << 10;

  private static final long FEWEST_BYTES_BETWEEN_SNAPSHOTS = 32 * FILE_BYTES;

  private final LiveStates states;
  private final String folder;
  private final StateFiles files;
  private final long batch;
  private final boolean startsEmpty;
  private final int width;
  private long snapshot;
  private long snapshotBytes;
  private long changeBytes;

  LiveBacking(
      LiveStates states,
      String folder,
      StateFiles files,
      long batch,
      boolean startsEmpty,
      Operator operator) {
    this.states = states;
    this.folder = folder;
    this.files = files;
    this.batch = batch;
    this.startsEmpty = startsEmpty;
    this.width = StateRecords.typesOf(operator).size();
    this.snapshot = batch;
  }

  @Override
  public @Nullable KeyedState take() {
    LiveStates.Held held = states.take(folder);
    if (startsEmpty
        || held == null
        || held.batch() != batch - 1
        || !Objects.equals(held.loader(), Thread.currentThread().getContextClassLoader())) {
      return null;
    }
    snapshot = held.snapshot();
    snapshotBytes = held.snapshotBytes();
    changeBytes = held.changeBytes();
    return held.state();
  }

  @Override
  public void load(Consumer<RowBatch> restore) {
    if (startsEmpty) {
      return;
    }
    BlockReader reader = new BlockReader(width);
    Consumer<byte[]> blocks = block -> reader.read(block, restore);
    snapshot = files.snapshotOf(batch - 1);
    snapshotBytes = files.read(snapshot, blocks);
    for (long earlier = snapshot + 1; earlier < batch; earlier++) {
      changeBytes += FILE_BYTES + files.read(earlier, blocks);
    }
  }

  @Override
  public @Nullable UnsafeRow fetch(UnsafeRow row) {
    return null;
  }

  @Override
  public void scan(Consumer<UnsafeRow> record) {}

  /**
   * A snapshot waits until the changes outweigh it, so its cost is spread over them however large
   * the state is.
   */
  @Override
  public Wants wants() {
    return startsEmpty || changeBytes > Math.max(snapshotBytes, FEWEST_BYTES_BETWEEN_SNAPSHOTS)
        ? Wants.EVERY_GROUP
        : Wants.CHANGES;
  }

  @Override
  public long commit(Iterator<UnsafeRow> records, KeyedState state) {
    try {
      if (wants() == Wants.EVERY_GROUP) {
        snapshotBytes = files.write(batch, batch, records);
        // This batch may be run again, from the snapshot before.
        files.deleteBefore(snapshot);
        snapshot = batch;
        changeBytes = 0;
      } else {
        changeBytes += FILE_BYTES + files.write(batch, snapshot, records);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    state.compactIfSparse();
    states.put(
        folder,
        new LiveStates.Held(
            state,
            batch,
            Thread.currentThread().getContextClassLoader(),
            snapshot,
            snapshotBytes,
            changeBytes));
    return state.live;
  }
}
