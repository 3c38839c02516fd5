package dev.weir.engine.runtime.aggregate;

import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.util.TaskCompletionListener;

/** Books a table's size with Spark's memory manager, which the task's other operators share. */
final class MemoryBudget extends MemoryConsumer {
  /** Allowed whatever the manager says, so that a starved task still makes progress. */
  private static final long FLOOR_BYTES = 4 << 20;

  private final long limit;
  private volatile boolean askedToShrink;

  MemoryBudget(TaskContext task, long limit) {
    super(task.taskMemoryManager(), MemoryMode.ON_HEAP);
    this.limit = limit;
    task.addTaskCompletionListener((TaskCompletionListener) finished -> release());
  }

  /**
   * Books this size, if twice as much is there. The other half is for the arrays' next doubling,
   * and for the operator that takes the table's rows while they are still held.
   */
  boolean allows(long bytes) {
    if (bytes > limit) {
      return false;
    }
    if (bytes <= FLOOR_BYTES || (bytes <= getUsed() && !askedToShrink)) {
      return true;
    }
    if (askedToShrink) {
      return false;
    }
    long wanted = 2 * bytes - getUsed();
    boolean granted = acquireMemory(wanted) == wanted;
    freeMemory(Math.max(0, getUsed() - bytes));
    return granted;
  }

  void release() {
    freeMemory(getUsed());
    askedToShrink = false;
  }

  /**
   * Live objects cannot be given up in the middle of a row, so the table shrinks at its next check.
   */
  @Override
  public long spill(long size, MemoryConsumer trigger) {
    askedToShrink |= trigger != this;
    return 0;
  }
}
