package dev.weir.engine.catalyst.stream;

import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * A source without rows, which every stream has. Spark asks it before each batch, so it can add a
 * batch after the last input, and hold the stream between two.
 */
final class ControlSource extends CountingSource {
  private volatile boolean adding;
  private volatile boolean holding;
  private volatile boolean held;

  ControlSource(SparkSession spark, StructType schema) {
    super(spark, schema);
  }

  /** While this is on, there is always another batch, even if no other source has input for it. */
  void addBatches(boolean on) {
    adding = on;
  }

  /** Keeps any further batch from starting. */
  void hold() {
    holding = true;
  }

  boolean isHeld() {
    return held;
  }

  @Override
  long next(long count) {
    if (holding) {
      held = true;
      // Stopping the query interrupts this.
      while (!Thread.currentThread().isInterrupted()) {
        LockSupport.park();
      }
      throw ExceptionUtils.asRuntimeException(new InterruptedException());
    }
    return adding ? count + 1 : count;
  }

  @Override
  long available() {
    return 0;
  }

  @Override
  List<InternalRow> rows(long from, long to) {
    return List.of();
  }
}
