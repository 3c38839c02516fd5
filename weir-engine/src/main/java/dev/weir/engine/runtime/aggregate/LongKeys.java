package dev.weir.engine.runtime.aggregate;

import dev.weir.engine.runtime.aggregate.StateRow.Kind;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;

/**
 * Groups by one whole number, date or time, or by nothing at all. Open addressing, with each key
 * beside its group's number so that a lookup reads one cache line.
 */
public final class LongKeys implements GroupKeys {
  private static final int INITIAL_BITS = 10;
  private static final int NONE = -1;
  private static final int HUGE_WORDS = 1 << 23;

  private final boolean keyless;
  private final boolean wide;
  private final StateRow key;
  private final long[] staged = new long[BATCH_ROWS];
  private final boolean[] stagedNull = new boolean[BATCH_ROWS];

  /** Pairs of a key and its group plus one; zero marks a free pair. */
  private long[] table = new long[0];

  private long[] keys = new long[0];
  private int shift;
  private int size;
  private int nullGroup;

  @SuppressWarnings(
      "UnusedVariable") // Storing what was read ahead keeps the JIT from dropping the reads.
  private long readAhead;

  LongKeys(List<DataType> types) {
    this.keyless = types.isEmpty();
    this.wide = !keyless && Kind.of(types.get(0)) == Kind.LONG;
    this.key = new StateRow(new StateRow.Layout(types));
    clear();
  }

  public static boolean canHold(List<DataType> types) {
    return types.isEmpty()
        || (types.size() == 1 && EnumSet.of(Kind.INT, Kind.LONG).contains(Kind.of(types.get(0))));
  }

  @Override
  public void clear() {
    table = new long[2 << INITIAL_BITS];
    keys = new long[1 << INITIAL_BITS];
    shift = Long.SIZE - INITIAL_BITS;
    size = 0;
    nullGroup = NONE;
  }

  @Override
  public void stage(int place, InternalRow row) {
    boolean isNull = keyless || row.isNullAt(0);
    stage(place, isNull, isNull ? 0 : wide ? row.getLong(0) : row.getInt(0));
  }

  public void stage(int place, boolean isNull, long value) {
    stagedNull[place] = isNull;
    staged[place] = value;
  }

  @Override
  public void lookUp(int count, int[] groups) {
    if (table.length > CACHED_BYTES / Long.BYTES) {
      long sum = 0;
      for (int place = 0; place < count; place++) {
        sum += table[home(staged[place]) + 1];
      }
      readAhead = sum;
    }
    for (int place = 0; place < count; place++) {
      groups[place] = keyless || stagedNull[place] ? nullGroup() : groupOf(staged[place]);
    }
  }

  private int groupOf(long value) {
    long[] pairs = table;
    int at = home(value);
    while (true) {
      long group = pairs[at + 1];
      if (pairs[at] == value && group != 0) {
        return (int) group - 1;
      }
      if (group == 0) {
        return insert(value, at);
      }
      at = (at + 2) & (pairs.length - 1);
    }
  }

  private int nullGroup() {
    if (nullGroup == NONE) {
      nullGroup = append(0);
    }
    return nullGroup;
  }

  /**
   * Fibonacci hashing, which spreads runs of ids evenly and is unrelated to Spark's partitioning.
   */
  private int home(long value) {
    return (int) ((value * 0x9E3779B97F4A7C15L) >>> shift) << 1;
  }

  private int insert(long value, int at) {
    int group = append(value);
    table[at] = value;
    table[at + 1] = group + 1L;
    // A huge table is let fill up further, since memory then matters more than a second step.
    if (size > (table.length < HUGE_WORDS ? table.length / 4 : table.length / 8 * 3)) {
      rehash();
    }
    return group;
  }

  private int append(long value) {
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, size * 2);
    }
    keys[size] = value;
    return size++;
  }

  private void rehash() {
    long[] old = table;
    table = new long[old.length * 2];
    shift--;
    for (int from = 0; from < old.length; from += 2) {
      if (old[from + 1] != 0) {
        int at = home(old[from]);
        while (table[at + 1] != 0) {
          at = (at + 2) & (table.length - 1);
        }
        table[at] = old[from];
        table[at + 1] = old[from + 1];
      }
    }
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public InternalRow keyOf(int group) {
    if (group == nullGroup) {
      return key.reset();
    }
    key.setLong(0, keys[group]);
    return key;
  }

  @Override
  public long bytes() {
    return (long) Long.BYTES * (table.length + keys.length);
  }
}
