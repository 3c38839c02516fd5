package dev.weir.engine.runtime.aggregate;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Booleans;
import dev.weir.engine.runtime.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Groups by any keys, compared as the words of a row. The keys lie end to end in one array. */
public final class RowKeys implements GroupKeys {
  private static final int INITIAL_SIZE = 1024;
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final Supplier<UnsafeProjection> projection;
  private final UnsafeRow key;

  /** Which keys are text, if all the others lie within their words; else null. */
  private final boolean @Nullable [] isText;

  private final int[] stagedHashes = new int[BATCH_ROWS];
  private final int[] stagedStarts = new int[BATCH_ROWS + 1];
  private long[] staged = new long[INITIAL_SIZE];

  /**
   * A key's hash in the high half, and in the low where its words start; zero marks a free entry.
   */
  private long[] table = new long[0];

  /** Each key, after a word with its group in the high half and its length in the low. */
  private long[] words = new long[0];

  private int[] starts = new int[0];
  private int used;
  private int size;

  @SuppressWarnings(
      "UnusedVariable") // Storing what was read ahead keeps the JIT from dropping the reads.
  private long readAhead;

  RowKeys(List<DataType> types) {
    this.projection = Suppliers.memoize(() -> Rows.projection(types, 0));
    this.key = new UnsafeRow(types.size());
    boolean plain =
        types.size() < Long.SIZE
            && types.stream()
                .allMatch(type -> type instanceof StringType || UnsafeRow.isFixedLength(type));
    this.isText =
        plain ? Booleans.toArray(types.stream().map(StringType.class::isInstance).toList()) : null;
    clear();
  }

  @Override
  public void clear() {
    table = new long[INITIAL_SIZE];
    words = new long[INITIAL_SIZE];
    starts = new int[INITIAL_SIZE];
    used = 0;
    size = 0;
  }

  @Override
  public void stage(int place, InternalRow row) {
    if (isText != null && row instanceof UnsafeRow packed) {
      stagePlain(place, packed, isText);
    } else {
      stageKey(place, projection.get().apply(row));
    }
  }

  /** Stages the same words as a projection of the row's first columns would give. */
  private void stagePlain(int place, UnsafeRow row, boolean[] text) {
    int start = stagedStarts[place];
    staged = withRoom(staged, start + row.getSizeInBytes() / Long.BYTES);
    Object base = row.getBaseObject();
    long offset = row.getBaseOffset();
    long firstValue = offset + UnsafeRow.calculateBitSetWidthInBytes(row.numFields());
    long nulls = Platform.getLong(base, offset) & ((1L << text.length) - 1);
    staged[start] = nulls;
    int end = start + 1 + text.length;
    for (int column = 0; column < text.length; column++) {
      long word = Platform.getLong(base, firstValue + (long) Long.BYTES * column);
      if (text[column] && (nulls & (1L << column)) == 0) {
        long from = offset + (word >>> Integer.SIZE);
        int bytes = (int) word;
        word = (((long) Long.BYTES * (end - start)) << Integer.SIZE) | bytes;
        for (int at = 0; at < bytes; at += Long.BYTES) {
          staged[end++] = Platform.getLong(base, from + at);
        }
      }
      staged[start + 1 + column] = word;
    }
    finishStaging(place, start, end);
  }

  private void finishStaging(int place, int start, int end) {
    long hash = 0;
    for (int index = start; index < end; index++) {
      hash = mix(hash, staged[index]);
    }
    finishHashing(place, end, hash);
  }

  /** Takes a row of the keys alone. */
  public void stageKey(int place, UnsafeRow row) {
    int start = stagedStarts[place];
    int length = row.getSizeInBytes() / Long.BYTES;
    staged = withRoom(staged, start + length);
    Object base = row.getBaseObject();
    long offset = row.getBaseOffset();
    long hash = 0;
    for (int index = 0; index < length; index++) {
      long word = Platform.getLong(base, offset + (long) Long.BYTES * index);
      staged[start + index] = word;
      hash = mix(hash, word);
    }
    finishHashing(place, start + length, hash);
  }

  /** Stages a lone text key as the same words, without the cost of writing a row first. */
  public void stageText(int place, UTF8String text) {
    int start = stagedStarts[place];
    int bytes = text.numBytes();
    int end = start + 2 + (bytes + Long.BYTES - 1) / Long.BYTES;
    staged = withRoom(staged, end);
    staged[end - 1] = 0;
    staged[start] = 0;
    staged[start + 1] = ((long) (2 * Long.BYTES) << 32) | bytes;
    Object base = text.getBaseObject();
    long from = text.getBaseOffset();
    long to = Platform.LONG_ARRAY_OFFSET + (long) Long.BYTES * (start + 2);
    if (bytes >= Long.BYTES) {
      for (int at = 0; at < bytes - Long.BYTES; at += Long.BYTES) {
        Platform.putLong(staged, to + at, Platform.getLong(base, from + at));
      }
      Platform.putLong(
          staged, to + bytes - Long.BYTES, Platform.getLong(base, from + bytes - Long.BYTES));
    } else {
      for (int at = 0; at < bytes; at++) {
        Platform.putByte(staged, to + at, Platform.getByte(base, from + at));
      }
    }
    finishStaging(place, start, end);
  }

  private static long mix(long hash, long word) {
    return (hash ^ (hash >>> 32) ^ word) * MIXER;
  }

  private void finishHashing(int place, int end, long hash) {
    stagedHashes[place] = (int) (mix(hash, 0) >>> 32);
    stagedStarts[place + 1] = end;
  }

  private static long[] withRoom(long[] array, int length) {
    return length <= array.length
        ? array
        : Arrays.copyOf(array, Math.max(length, array.length * 2));
  }

  @Override
  public void lookUp(int count, int[] groups) {
    if (bytes() > CACHED_BYTES) {
      long sum = 0;
      for (int place = 0; place < count; place++) {
        groups[place] = (int) table[stagedHashes[place] & (table.length - 1)];
      }
      for (int place = 0; place < count; place++) {
        sum += words[Math.max(0, groups[place] - 1)];
      }
      readAhead = sum;
    }
    for (int place = 0; place < count; place++) {
      groups[place] =
          groupOf(
              stagedHashes[place],
              stagedStarts[place],
              stagedStarts[place + 1] - stagedStarts[place]);
    }
  }

  private int groupOf(int hash, int from, int length) {
    int mask = table.length - 1;
    for (int at = hash & mask; ; at = (at + 1) & mask) {
      long entry = table[at];
      if (entry == 0) {
        return insert(hash, from, length, at);
      }
      if ((int) (entry >>> 32) == hash && holds((int) entry, from, length)) {
        return (int) (words[(int) entry - 1] >>> 32);
      }
    }
  }

  private boolean holds(int start, int from, int length) {
    if ((int) words[start - 1] != length) {
      return false;
    }
    for (int index = 0; index < length; index++) {
      if (words[start + index] != staged[from + index]) {
        return false;
      }
    }
    return true;
  }

  private int insert(int hash, int from, int length, int at) {
    int start = used + 1;
    used = Math.addExact(start, length);
    words = withRoom(words, used);
    words[start - 1] = ((long) size << 32) | length;
    System.arraycopy(staged, from, words, start, length);
    if (size == starts.length) {
      starts = Arrays.copyOf(starts, size * 2);
    }
    starts[size++] = start;
    table[at] = ((long) hash << 32) | start;
    // A small table can afford to be sparse, and then a lookup rarely takes a second step.
    if (size > table.length / (table.length < CACHED_BYTES / Long.BYTES ? 8 : 2)) {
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

  @Override
  public int size() {
    return size;
  }

  @Override
  public InternalRow keyOf(int group) {
    int start = starts[group];
    key.pointTo(
        words,
        Platform.LONG_ARRAY_OFFSET + (long) Long.BYTES * start,
        Long.BYTES * (int) words[start - 1]);
    return key;
  }

  @Override
  public long bytes() {
    return (long) Long.BYTES * table.length
        + (long) Long.BYTES * words.length
        + (long) Integer.BYTES * starts.length;
  }
}
