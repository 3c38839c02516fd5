package dev.weir.engine.runtime.stream;

import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.rows.RowBatch;
import java.util.Iterator;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.streaming.state.StateStore;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Keeps a partition's state in one of Spark's state stores, and only the groups that a batch
 * reaches in memory.
 */
final class StoreBacking implements Backing {
  private static final String FAMILY = "default";

  private final StateStore store;
  private final int keys;
  private final UnsafeProjection keyOf;

  StoreBacking(StateStore store, Operator operator) {
    this.store = store;
    this.keys = operator.keyTypes().size();
    this.keyOf = Rows.projection(operator.keyTypes(), 0);
  }

  @Override
  public @Nullable KeyedState take() {
    return null;
  }

  @Override
  public void load(Consumer<RowBatch> restore) {}

  @Override
  public @Nullable UnsafeRow fetch(UnsafeRow row) {
    return store.get(keyOf.apply(row), FAMILY);
  }

  @Override
  public void scan(Consumer<UnsafeRow> record) {
    CollectionConverters.asJava(store.iterator(FAMILY))
        .forEachRemaining(stored -> record.accept(stored.value()));
  }

  @Override
  public Wants wants() {
    return Wants.CHANGED_GROUPS;
  }

  @Override
  public long commit(Iterator<UnsafeRow> records, KeyedState state) {
    records.forEachRemaining(record -> {
      if (StateRecords.hasGone(record, keys)) {
        store.remove(keyOf.apply(record), FAMILY);
      } else {
        store.put(keyOf.apply(record), record, FAMILY);
      }
    });
    store.commit();
    return store.metrics().numKeys();
  }
}
