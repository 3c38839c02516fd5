package dev.weir.engine.runtime.jdbc;

import com.google.common.collect.AbstractIterator;
import dev.weir.engine.runtime.rows.BlockWriter;
import java.util.Iterator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Packs the rows of a save for their way to the driver. */
public final class Blocks {
  private Blocks() {}

  public static JavaRDD<byte[]> of(JavaRDD<InternalRow> table, StructType schema) {
    return table.mapPartitions(rows -> pack(rows, UnsafeProjection.create(schema)));
  }

  private static Iterator<byte[]> pack(Iterator<InternalRow> rows, UnsafeProjection asUnsafe) {
    BlockWriter block = new BlockWriter((byte) 0);
    return new AbstractIterator<>() {
      @Override
      protected byte @Nullable [] computeNext() {
        while (!block.isFull() && rows.hasNext()) {
          InternalRow row = rows.next();
          block.add(row instanceof UnsafeRow unsafe ? unsafe : asUnsafe.apply(row));
        }
        return block.isEmpty() ? endOfData() : block.take();
      }
    };
  }
}
