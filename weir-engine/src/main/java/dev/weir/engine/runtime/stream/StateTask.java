package dev.weir.engine.runtime.stream;

import com.google.common.collect.AbstractIterator;
import java.io.Serializable;
import java.util.Iterator;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.scheduler.ExecutorCacheTaskLocation;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.streaming.state.StateStore;
import org.apache.spark.storage.BlockManagerId;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Runs one batch of an operator on one partition. The state is stored once the last row has left.
 *
 * @param reports hears from each partition that has stored its state
 */
public record StateTask(Operator operator, Batch batch, CollectionAccumulator<Report> reports)
    implements scala.Function2<
            StateStore, scala.collection.Iterator<byte[]>, scala.collection.Iterator<InternalRow>>,
        Serializable {
  /** Where a partition's state now lives, and its size. */
  public record Report(int partition, String location, long keys) implements Serializable {}

  /** Runs on one of Spark's stores. */
  @Override
  public scala.collection.Iterator<InternalRow> apply(
      StateStore store, scala.collection.Iterator<byte[]> blocks) {
    TaskContext.get()
        .addTaskCompletionListener(
            (TaskCompletionListener)
                task -> {
                  if (!store.hasCommitted()) {
                    store.abort();
                  }
                });
    return run(store.id().partitionId(), new StoreBacking(store, operator), blocks);
  }

  scala.collection.Iterator<InternalRow> run(
      int partition, Backing backing, scala.collection.Iterator<byte[]> blocks) {
    KeyedState held = backing.take();
    KeyedState live = held != null ? held : new KeyedState(operator);
    Pass pass = operator.open(live.groups, batch);
    BatchState state = new BatchState(live, backing, operator, batch, pass.keepers(), held == null);
    CollectionConverters.asJava(blocks).forEachRemaining(block -> pass.take(block, state));
    Iterator<InternalRow> output = pass.output(state);
    Iterator<InternalRow> committing =
        new AbstractIterator<>() {
          @Override
          protected @Nullable InternalRow computeNext() {
            if (output.hasNext()) {
              return output.next();
            }
            BlockManagerId here = SparkEnv.get().blockManager().blockManagerId();
            reports.add(
                new Report(
                    partition,
                    new ExecutorCacheTaskLocation(here.host(), here.executorId()).toString(),
                    state.commit()));
            return endOfData();
          }
        };
    // A reader may stop early, as a join with an empty table does.
    TaskContext.get()
        .addTaskCompletionListener(
            (TaskCompletionListener)
                task -> {
                  if (!task.isFailed() && !task.isInterrupted()) {
                    committing.forEachRemaining(unread -> {});
                  }
                });
    return CollectionConverters.asScala(committing);
  }
}
