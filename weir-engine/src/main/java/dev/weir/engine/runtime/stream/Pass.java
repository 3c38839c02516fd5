package dev.weir.engine.runtime.stream;

import dev.weir.engine.runtime.aggregate.StateKeeper;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;

/** One batch of one {@link Operator}, on one partition. */
public interface Pass {
  List<? extends StateKeeper> keepers();

  /** Takes a block that a {@link Sender} made. */
  void take(byte[] block, BatchState state);

  /** Returns the batch's result, once all of its input is in. */
  Iterator<InternalRow> output(BatchState state);
}
