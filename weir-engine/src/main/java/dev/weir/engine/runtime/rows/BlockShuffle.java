package dev.weir.engine.runtime.rows;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.HashPartitioner;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.InternalRow;
import java.util.Iterator;
import org.apache.spark.api.java.JavaRDD;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import java.util.Queue;
import org.apache.spark.rdd.RDD;
import dev.weir.engine.runtime.Rows;
import java.util.stream.Stream;
import scala.Tuple2;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import static dev.weir.engine.runtime.Scala.seq;
import org.apache.spark.api.java.function.PairFlatMapFunction;
/** Brings the rows of each key together, in blocks. One instance is one task's side of that. */
public final class BlockShuffle {
  private final UnsafeProjection partitionOf;
  private final BlockWriter[] writers;
  private final Queue<Tuple2<Integer, byte[]>> ready;

  /** Rows start with their keys. Blocks are added to {@code ready} as they fill. */
  public BlockShuffle(List<DataType> keyTypes, int partitions, byte tag, Queue<Tuple2<Integer, byte[]>> ready) {
    // Spark's own partitioning, which checkpoints rely on and which therefore never changes.
    Expression partition = new HashPartitioning(seq(Rows.references(keyTypes, 0)), partitions).partitionIdExpression();
    this.partitionOf = UnsafeProjection.create(keyTypes.isEmpty() ? Literal$.MODULE$.apply(0) : partition);
    this.writers = Stream.generate(() -> new BlockWriter(tag)).limit(partitions).toArray(BlockWriter[]::new);
    this.ready = ready;
  }

  /** Returns the blocks that {@code pack} makes of each input partition, each in the partition that it names. */
  public static JavaRDD<byte[]> of(RDD<InternalRow> input, int partitions, PairFlatMapFunction<Iterator<InternalRow>, Integer, byte[]> pack) {
    return input.toJavaRDD().mapPartitionsToPair(pack).partitionBy(new HashPartitioner(partitions)).values();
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
