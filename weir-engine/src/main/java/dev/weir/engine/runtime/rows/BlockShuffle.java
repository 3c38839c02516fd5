package dev.weir.engine.runtime.rows;

import static dev.weir.engine.runtime.Scala.seq;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.weir.engine.runtime.Rows;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.PairFlatMapFunction;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Brings the rows of each key together, in blocks. One instance is one task's side of that. */
public final class BlockShuffle {
  private final UnsafeProjection partitionOf;
  private final BlockWriter[] writers;
  private final Queue<Tuple2<Integer, byte[]>> ready;

  /** Rows start with their keys. Blocks are added to {@code ready} as they fill. */
  public BlockShuffle(
      List<DataType> keyTypes, int partitions, byte tag, Queue<Tuple2<Integer, byte[]>> ready) {
    // Spark's own partitioning, which checkpoints rely on and which therefore never changes.
    Expression partition =
        new HashPartitioning(seq(Rows.references(keyTypes, 0)), partitions).partitionIdExpression();
    this.partitionOf =
        UnsafeProjection.create(keyTypes.isEmpty() ? Literal$.MODULE$.apply(0) : partition);
    this.writers =
        Stream.generate(() -> new BlockWriter(tag)).limit(partitions).toArray(BlockWriter[]::new);
    this.ready = ready;
  }

  /**
   * Returns the blocks that {@code pack} makes of each input partition, each in the partition that
   * it names.
   */
  public static JavaRDD<byte[]> of(
      RDD<InternalRow> input,
      int partitions,
      PairFlatMapFunction<Iterator<InternalRow>, Integer, byte[]> pack) {
    return input
        .toJavaRDD()
        .mapPartitionsToPair(pack)
        .partitionBy(new HashPartitioner(partitions))
        .values();
  }

  /**
   * Returns the rows, those of each key in one partition. Each holds until the next is asked for.
   */
  public static JavaRDD<InternalRow> rowsOf(
      RDD<InternalRow> input, List<DataType> keyTypes, int columns, int partitions) {
    return of(input, partitions, rows -> blocksOf(rows, keyTypes, partitions))
        .mapPartitions(
            blocks -> Iterators.unmodifiableIterator(new BlockReader(columns).rows(blocks)));
  }

  private static Iterator<Tuple2<Integer, byte[]>> blocksOf(
      Iterator<InternalRow> rows, List<DataType> keyTypes, int partitions) {
    Queue<Tuple2<Integer, byte[]>> ready = new ArrayDeque<>();
    BlockShuffle shuffle = new BlockShuffle(keyTypes, partitions, (byte) 0, ready);
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Tuple2<Integer, byte[]> computeNext() {
        while (ready.isEmpty() && rows.hasNext()) {
          shuffle.add((UnsafeRow) rows.next());
        }
        if (ready.isEmpty()) {
          shuffle.flush();
        }
        return ready.isEmpty() ? endOfData() : ready.remove();
      }
    };
  }

  public void add(UnsafeRow row) {
    int partition = partitionOf.apply(row).getInt(0);
    BlockWriter writer = writers[partition];
    writer.add(row);
    if (writer.isFull()) {
      ready.add(new Tuple2<>(partition, writer.take()));
    }
  }

  public void flush() {
    for (int partition = 0; partition < writers.length; partition++) {
      if (!writers[partition].isEmpty()) {
        ready.add(new Tuple2<>(partition, writers[partition].take()));
      }
    }
  }
}
