package dev.weir.engine.runtime.aggregate;

import dev.weir.engine.runtime.rows.RowBatch;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;

/**
 * Numbers the distinct keys that it sees, from zero up. Keys are staged, and looked up a batch at a
 * time: in a large table nearly every lookup misses the cache, and a batch's misses can overlap.
 */
public interface GroupKeys {
  int BATCH_ROWS = RowBatch.MOST_ROWS;

  /** Up to this size a table stays in the processor's cache, and reading ahead is wasted. */
  int CACHED_BYTES = 256 << 10;

  static GroupKeys of(List<DataType> types) {
    return LongKeys.canHold(types) ? new LongKeys(types) : new RowKeys(types);
  }

  /** Stages the key in the row's first columns at this place in the batch, the next free one. */
  void stage(int place, InternalRow row);

  /** Gives each staged key its group: the next unused number, if it is new. */
  void lookUp(int count, int[] groups);

  int size();

  /** Returns a group's key, which holds until the next call. */
  InternalRow keyOf(int group);

  long bytes();

  void clear();
}
