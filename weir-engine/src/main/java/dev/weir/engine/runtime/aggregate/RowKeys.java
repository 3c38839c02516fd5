package dev.weir.engine.runtime.aggregate;

import com.google.common.base.Suppliers;
import dev.weir.engine.runtime.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;

/** Groups by any keys, compared as the bytes of a row. The keys lie end to end in one array. */
public final class RowKeys implements GroupKeys {
  private static final int INITIAL_BITS = 8;

  private final Supplier<UnsafeProjection> projection;
  private final UnsafeRow key;

  /** A key's hash in the high half and its group plus one in the low; zero marks a free entry. */
  private long[] table = new long[1 << INITIAL_BITS];

  /** Where each group's key starts among the words; one more entry marks the end. */
  private int[] starts = new int[1 << INITIAL_BITS];

  private long[] words = new long[1 << INITIAL_BITS];
  private int size;

  RowKeys(List<DataType> types) {
    this.projection = Suppliers.memoize(() -> Rows.projection(types, 0));
    this.key = new UnsafeRow(types.size());
  }

  @Override
  public int groupOf(InternalRow row) {
    return groupOfKey(projection.get().apply(row));
  }

  /** Takes a row of the keys alone. */
  public int groupOfKey(UnsafeRow wanted) {
    int hash = hash(wanted);
    int mask = table.length - 1;
    for (int at = hash & mask; ; at = (at + 1) & mask) {
      long entry = table[at];
      if (entry == 0) {
        return insert(wanted, hash, at);
      }
      int group = (int) entry - 1;
      if ((int) (entry >>> 32) == hash && holds(group, wanted)) {
        return group;
      }
    }
  }

  private static int hash(UnsafeRow row) {
    Object base = row.getBaseObject();
    long end = row.getBaseOffset() + row.getSizeInBytes();
    long hash = 0;
    for (long offset = row.getBaseOffset(); offset < end; offset += Long.BYTES) {
      hash = (hash ^ Platform.getLong(base, offset)) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 32;
    }
    return (int) ((hash * 0x9E3779B97F4A7C15L) >>> 32);
  }

  private boolean holds(int group, UnsafeRow wanted) {
    return byteLength(group) == wanted.getSizeInBytes()
        && ByteArrayMethods.arrayEquals(
            words,
            offset(group),
            wanted.getBaseObject(),
            wanted.getBaseOffset(),
            wanted.getSizeInBytes());
  }

  private int insert(UnsafeRow wanted, int hash, int at) {
    int end = Math.addExact(starts[size], wanted.getSizeInBytes() / Long.BYTES);
    if (end > words.length) {
      words = Arrays.copyOf(words, Math.max(end, words.length * 2));
    }
    if (size + 1 == starts.length) {
      starts = Arrays.copyOf(starts, starts.length * 2);
    }
    wanted.writeToMemory(words, offset(size));
    starts[++size] = end;
    table[at] = ((long) hash << 32) | size;
    if (size > table.length / 2) {
      rehash();
    }
    return size - 1;
  }

  private void rehash() {
    long[] old = table;
    table = new long[old.length * 2];
    int mask = table.length - 1;
    for (long entry : old) {
      if (entry != 0) {
        int at = (int) (entry >>> 32) & mask;
        while (table[at] != 0) {
          at = (at + 1) & mask;
        }
        table[at] = entry;
      }
    }
  }

  private long offset(int group) {
    return Platform.LONG_ARRAY_OFFSET + (long) Long.BYTES * starts[group];
  }

  private int byteLength(int group) {
    return Long.BYTES * (starts[group + 1] - starts[group]);
  }

  @Override
  public InternalRow keyOf(int group) {
    key.pointTo(words, offset(group), byteLength(group));
    return key;
  }

  @Override
  public long bytes() {
    return (long) Long.BYTES * table.length
        + (long) Long.BYTES * words.length
        + (long) Integer.BYTES * starts.length;
  }
}
