package dev.weir.engine.runtime.aggregate;

import com.google.common.collect.AbstractIterator;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates before a shuffle. When memory runs out it hands on what it has and starts afresh, so
 * it never needs the disk. Generated code drives it directly; {@link #run} is the plain way.
 */
public final class PartialPass {
  /** Few enough groups to stay in the processor's cache. */
  private static final int GROUPS_WHEN_UNREWARDING = 4096;

  private static final double FEWEST_REWARDING_ROWS_PER_GROUP = 1.5;

  private final GroupTable table;
  private int next;
  private int end;
  private boolean inputEnded;

  public PartialPass(Phase phase) {
    this.table = new GroupTable(phase);
  }

  public static Iterator<InternalRow> run(Phase phase, Iterator<InternalRow> input) {
    PartialPass pass = new PartialPass(phase);
    return new AbstractIterator<>() {
      @Override
      protected @Nullable InternalRow computeNext() {
        while (!pass.hasOutput()) {
          if (!pass.wantsInput()) {
            return endOfData();
          }
          boolean full = false;
          while (!full && input.hasNext()) {
            full = pass.table.addBatch(input);
          }
          pass.startOutput(full);
        }
        return pass.nextOutput();
      }
    };
  }

  public GroupTable table() {
    return table;
  }

  public boolean wantsInput() {
    return !inputEnded;
  }

  /** Starts to give out the groups, because the table is full or else because the input is over. */
  public void startOutput(boolean full) {
    if (full) {
      // Where keys rarely repeat, a large table only costs cache misses.
      boolean rewarding = (double) table.rows() >= FEWEST_REWARDING_ROWS_PER_GROUP * table.size();
      table.limitGroups(rewarding ? Integer.MAX_VALUE : GROUPS_WHEN_UNREWARDING);
    } else {
      inputEnded = true;
      table.endInput();
    }
    next = 0;
    end = table.size();
  }

  public boolean hasOutput() {
    return next < end;
  }

  public UnsafeRow nextOutput() {
    UnsafeRow row = table.output(next++);
    if (next == end) {
      table.clear();
    }
    return row;
  }
}
