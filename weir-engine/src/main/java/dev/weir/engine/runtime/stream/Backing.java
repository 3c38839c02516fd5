package dev.weir.engine.runtime.stream;

import dev.weir.engine.runtime.rows.RowBatch;
import java.util.Iterator;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * Where one partition's state lies between batches. Its records are those of {@link StateRecords}.
 */
interface Backing {
  /** Returns the state as the last batch left it, if that is still in memory. */
  @Nullable KeyedState take();

  /** Gives the records that must be in memory when {@link #take} had none, oldest first. */
  void load(Consumer<RowBatch> restore);

  /** Returns the record of a key that is not in memory, or null. The row starts with the key. */
  @Nullable UnsafeRow fetch(UnsafeRow row);

  /** Gives every record that may not be in memory. */
  void scan(Consumer<UnsafeRow> record);

  /** Which records a batch must leave. */
  enum Wants {
    EVERY_GROUP,
    CHANGED_GROUPS,
    /** And of each, only what has changed. */
    CHANGES
  }

  Wants wants();

  /**
   * Makes these records and this state what the next batch starts from, and returns how many keys
   * there are.
   */
  long commit(Iterator<UnsafeRow> records, KeyedState state);
}
