package dev.weir.engine.runtime.models;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.jspecify.annotations.Nullable;

/** Makes vectors as a query holds them: a struct of kind, size, indices and values. */
public final class VectorRows {
  static final int KIND = 0;
  static final int SIZE = 1;
  static final int INDICES = 2;
  static final int VALUES = 3;
  static final byte SPARSE = 0;
  static final byte DENSE = 1;

  private VectorRows() {}

  public static InternalRow dense(double[] values) {
    return new GenericInternalRow(
        new @Nullable Object[] {DENSE, null, null, UnsafeArrayData.fromPrimitiveArray(values)});
  }

  /** Returns null if a value is. Without indices the vector is dense. */
  public static @Nullable InternalRow of(
      @Nullable ArrayData values, int size, @Nullable ArrayData indices) {
    if (values == null || holdsNull(values)) {
      return null;
    }
    return new GenericInternalRow(
        indices == null
            ? new @Nullable Object[] {DENSE, null, null, values}
            : new Object[] {SPARSE, size, indices, values});
  }

  static boolean holdsNull(ArrayData values) {
    for (int index = values.numElements() - 1; index >= 0; index--) {
      if (values.isNullAt(index)) {
        return true;
      }
    }
    return false;
  }
}
