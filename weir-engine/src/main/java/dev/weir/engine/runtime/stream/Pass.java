package dev.weir.engine.runtime.stream;

import org.apache.spark.sql.catalyst.InternalRow;
import java.util.Iterator;
import java.util.List;
import dev.weir.engine.runtime.aggregate.StateKeeper;
/** One batch of one {@link Operator}, on one partition. */
public interface Pass {
  List<? extends StateKeeper> keepers();

  /** Takes a block that a {@link Sender} made. */
  void take(byte[] block, BatchState state);

  /** Returns the batch's result, once all of its input is in. */
  Iterator<InternalRow> output(BatchState state);
}
