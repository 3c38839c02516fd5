package dev.weir.engine.runtime.aggregate;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.GeographyVal;
import org.apache.spark.unsafe.types.GeometryVal;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;

/**
 * The live states of one aggregate for many groups, seen as a row that moves between them.
 *
 * <p>Numbers lie in one {@code long[]}, a group's side by side after its null bits, so an update
 * touches one cache line, allocates nothing, and leaves the collector nothing to trace. Other
 * values lie in one {@code Object[]}. Being an {@code InternalRow}, it is also a buffer for Spark's
 * own aggregates.
 */
public final class StateRow extends InternalRow {
  /** How a cell is held. */
  public enum Kind {
    BOOLEAN,
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    OBJECT;

    public static Kind of(DataType type) {
      Class<?> javaClass = CodeGenerator.javaClass(type);
      return javaClass.isPrimitive()
          ? valueOf(javaClass.getName().toUpperCase(Locale.ROOT))
          : OBJECT;
    }
  }

  /** Where each cell lies within its group's share of the two arrays. */
  public static final class Layout implements Serializable {
    private final Kind[] kinds;
    private final int[] places;
    private final int wordsPerGroup;
    private final int objectsPerGroup;

    public Layout(List<DataType> cells) {
      kinds = cells.stream().map(Kind::of).toArray(Kind[]::new);
      places = new int[kinds.length];
      boolean hasNumbers = Stream.of(kinds).anyMatch(kind -> kind != Kind.OBJECT);
      int words = hasNumbers ? (kinds.length + Long.SIZE - 1) / Long.SIZE : 0;
      int objects = 0;
      for (int cell = 0; cell < kinds.length; cell++) {
        places[cell] = kinds[cell] == Kind.OBJECT ? objects++ : words++;
      }
      wordsPerGroup = words;
      objectsPerGroup = objects;
    }
  }

  private final Kind[] kinds;
  private final int[] places;
  private final int wordsPerGroup;
  private final int objectsPerGroup;
  private long[] words;
  private @Nullable Object[] objects;
  private int firstWord;
  private int firstObject;

  /** Makes room for one group. */
  public StateRow(Layout layout) {
    kinds = layout.kinds;
    places = layout.places;
    wordsPerGroup = layout.wordsPerGroup;
    objectsPerGroup = layout.objectsPerGroup;
    words = new long[wordsPerGroup];
    objects = new Object[objectsPerGroup];
  }

  public StateRow moveTo(int group) {
    firstWord = group * wordsPerGroup;
    firstObject = group * objectsPerGroup;
    return this;
  }

  void resize(int groups) {
    words = Arrays.copyOf(words, Math.multiplyExact(groups, wordsPerGroup));
    objects = Arrays.copyOf(objects, Math.multiplyExact(groups, objectsPerGroup));
  }

  void copyGroup(int from, int to) {
    System.arraycopy(words, from * wordsPerGroup, words, to * wordsPerGroup, wordsPerGroup);
    System.arraycopy(
        objects, from * objectsPerGroup, objects, to * objectsPerGroup, objectsPerGroup);
  }

  /** Sets every cell of this group to null. */
  public StateRow reset() {
    for (int cell = 0; cell < kinds.length; cell++) {
      setNullAt(cell);
    }
    return this;
  }

  long arrayBytes() {
    return (long) Long.BYTES * words.length + (long) Long.BYTES * objects.length;
  }

  /** Returns the live objects of some groups, for measuring them. */
  Object[] objectsOf(IntStream groups) {
    return groups
        .boxed()
        .flatMap(
            group -> Arrays.stream(objects, group * objectsPerGroup, (group + 1) * objectsPerGroup))
        .filter(Objects::nonNull)
        .toArray();
  }

  long[] words() {
    return words;
  }

  /** Returns the index of this group's first number, if it has no more than 64 cells. */
  int firstNumber() {
    return firstWord + 1;
  }

  boolean hasNullNumbers() {
    return words[firstWord] != 0;
  }

  void clearNullNumbers() {
    words[firstWord] = 0;
  }

  /** Starts to bring the states of these groups into the cache, all at once. */
  long readAhead(int[] groups, int count) {
    long sum = 0;
    if (wordsPerGroup > 0) {
      for (int row = 0; row < count; row++) {
        sum += words[groups[row] * wordsPerGroup] + words[(groups[row] + 1) * wordsPerGroup - 1];
      }
    } else if (objectsPerGroup > 0) {
      for (int row = 0; row < count; row++) {
        sum += objects[groups[row] * objectsPerGroup] instanceof Collection ? 1 : 0;
      }
    }
    return sum;
  }

  public @Nullable Object object(int cell) {
    return objects[firstObject + places[cell]];
  }

  @SuppressWarnings("ReferenceEquality")
  public void setObject(int cell, @Nullable Object value) {
    int index = firstObject + places[cell];
    // Storing the same reference again would still make the collector scan this part of the array.
    if (objects[index] != value) {
      objects[index] = value;
    }
  }

  boolean isNullNumber(int cell) {
    return (words[firstWord + (cell >>> 6)] & (1L << cell)) != 0;
  }

  @Override
  public int numFields() {
    return kinds.length;
  }

  @Override
  public boolean isNullAt(int cell) {
    return kinds[cell] == Kind.OBJECT ? object(cell) == null : isNullNumber(cell);
  }

  @Override
  public void setNullAt(int cell) {
    if (kinds[cell] == Kind.OBJECT) {
      setObject(cell, null);
    } else {
      words[firstWord + (cell >>> 6)] |= 1L << cell;
      words[firstWord + places[cell]] = 0;
    }
  }

  @Override
  public long getLong(int cell) {
    return words[firstWord + places[cell]];
  }

  @Override
  public void setLong(int cell, long value) {
    if (isNullNumber(cell)) {
      words[firstWord + (cell >>> 6)] &= ~(1L << cell);
    }
    words[firstWord + places[cell]] = value;
  }

  @Override
  public boolean getBoolean(int cell) {
    return getLong(cell) != 0;
  }

  @Override
  public void setBoolean(int cell, boolean value) {
    setLong(cell, value ? 1 : 0);
  }

  @Override
  public byte getByte(int cell) {
    return (byte) getLong(cell);
  }

  @Override
  public void setByte(int cell, byte value) {
    setLong(cell, value);
  }

  @Override
  public short getShort(int cell) {
    return (short) getLong(cell);
  }

  @Override
  public void setShort(int cell, short value) {
    setLong(cell, value);
  }

  @Override
  public int getInt(int cell) {
    return (int) getLong(cell);
  }

  @Override
  public void setInt(int cell, int value) {
    setLong(cell, value);
  }

  @Override
  public float getFloat(int cell) {
    return Float.intBitsToFloat(getInt(cell));
  }

  @Override
  public void setFloat(int cell, float value) {
    setLong(cell, Float.floatToRawIntBits(value));
  }

  @Override
  public double getDouble(int cell) {
    return Double.longBitsToDouble(getLong(cell));
  }

  @Override
  public void setDouble(int cell, double value) {
    setLong(cell, Double.doubleToRawLongBits(value));
  }

  @Override
  public @Nullable Object get(int cell, DataType type) {
    return genericGet(cell);
  }

  @Nullable Object genericGet(int cell) {
    if (isNullAt(cell)) {
      return null;
    }
    return switch (kinds[cell]) {
      case BOOLEAN -> getBoolean(cell);
      case BYTE -> getByte(cell);
      case SHORT -> getShort(cell);
      case INT -> getInt(cell);
      case LONG -> getLong(cell);
      case FLOAT -> getFloat(cell);
      case DOUBLE -> getDouble(cell);
      case OBJECT -> object(cell);
    };
  }

  @Override
  public void update(int cell, @Nullable Object value) {
    if (value == null) {
      setNullAt(cell);
      return;
    }
    switch (kinds[cell]) {
      case BOOLEAN -> setBoolean(cell, (Boolean) value);
      case BYTE, SHORT, INT, LONG -> setLong(cell, ((Number) value).longValue());
      case FLOAT -> setFloat(cell, (Float) value);
      case DOUBLE -> setDouble(cell, (Double) value);
      case OBJECT -> setObject(cell, value);
    }
  }

  @Override
  public @Nullable Decimal getDecimal(int cell, int precision, int scale) {
    return (Decimal) object(cell);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int cell) {
    return (UTF8String) object(cell);
  }

  @Override
  public byte @Nullable [] getBinary(int cell) {
    return (byte[]) object(cell);
  }

  @Override
  public @Nullable CalendarInterval getInterval(int cell) {
    return (CalendarInterval) object(cell);
  }

  @Override
  public @Nullable VariantVal getVariant(int cell) {
    return (VariantVal) object(cell);
  }

  @Override
  public @Nullable GeographyVal getGeography(int cell) {
    return (GeographyVal) object(cell);
  }

  @Override
  public @Nullable GeometryVal getGeometry(int cell) {
    return (GeometryVal) object(cell);
  }

  @Override
  public @Nullable InternalRow getStruct(int cell, int fields) {
    return (InternalRow) object(cell);
  }

  @Override
  public @Nullable ArrayData getArray(int cell) {
    return (ArrayData) object(cell);
  }

  @Override
  public @Nullable MapData getMap(int cell) {
    return (MapData) object(cell);
  }

  @Override
  public InternalRow copy() {
    @Nullable Object[] values = new Object[kinds.length];
    Arrays.setAll(values, cell -> InternalRow.copyValue(genericGet(cell)));
    return new GenericInternalRow(values);
  }
}
