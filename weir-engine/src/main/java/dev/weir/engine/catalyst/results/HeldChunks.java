package dev.weir.engine.catalyst.results;

import com.google.common.collect.Iterators;
import dev.weir.engine.runtime.Scala;
import java.io.Closeable;
import java.util.Collections;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.storage.RDDBlockId;
import org.apache.spark.storage.StorageLevel;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A result in chunks of bytes, all computed before the first is read. Each partition waits on its
 * executor's disk, and the driver reads it from there a chunk at a time.
 */
public final class HeldChunks implements Closeable {
  private final JavaRDD<byte[]> chunks;
  private Iterator<byte[]> inHand = Collections.emptyIterator();

  public HeldChunks(JavaRDD<byte[]> chunks) {
    this.chunks = chunks.persist(StorageLevel.DISK_ONLY());
  }

  /** Runs the job, and then returns its chunks in order. */
  public Iterator<byte[]> compute() {
    chunks.count();
    return fromStart();
  }

  /** Returns the chunks once more. */
  public Iterator<byte[]> fromStart() {
    inHand.forEachRemaining(unread -> {});
    Iterator<Integer> partitions = IntStream.range(0, chunks.getNumPartitions()).iterator();
    return Iterators.concat(Iterators.transform(partitions, this::read));
  }

  @SuppressWarnings("unchecked")
  private Iterator<byte[]> read(int partition) {
    inHand =
        Scala.optional(
                SparkEnv.get()
                    .blockManager()
                    .get(new RDDBlockId(chunks.id(), partition), chunks.classTag()))
            .map(
                block -> (Iterator<byte[]>) (Iterator<?>) CollectionConverters.asJava(block.data()))
            .orElseGet(() -> chunks.collectPartitions(new int[] {partition})[0].iterator());
    return inHand;
  }

  /** Spark keeps a block locked until it has been read to its end. */
  @Override
  public void close() {
    inHand.forEachRemaining(unread -> {});
    chunks.unpersist(false);
  }
}
