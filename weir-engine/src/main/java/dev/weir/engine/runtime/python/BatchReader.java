package dev.weir.engine.runtime.python;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** The rows of a reply. Their memory lies outside the heap, and goes when this is closed. */
final class BatchReader implements AutoCloseable {
  private final ArrowStreamReader stream;
  private final ColumnarBatch batch;

  BatchReader(Message reply) {
    stream =
        new ArrowStreamReader(
            new ByteArrayInputStream(reply.payload()), ArrowUtils.rootAllocator());
    try {
      stream.loadNextBatch();
      VectorSchemaRoot root = stream.getVectorSchemaRoot();
      batch =
          new ColumnarBatch(
              root.getFieldVectors().stream()
                  .map(ArrowColumnVector::new)
                  .toArray(ColumnVector[]::new),
              root.getRowCount());
    } catch (IOException malformed) {
      throw new UncheckedIOException(malformed);
    }
  }

  /** The row holds until the next call. */
  InternalRow row(int index) {
    return batch.getRow(index);
  }

  /** Returns a value that outlasts the batch. */
  @Nullable Object copyOf(int index, int column, DataType type) {
    return onHeap(row(index), column, type);
  }

  /** Spark's own copy of a nested value leaves its text in Arrow's memory. */
  private static @Nullable Object onHeap(SpecializedGetters source, int ordinal, DataType type) {
    if (source.isNullAt(ordinal)) {
      return null;
    }
    Object value = source.get(ordinal, type);
    if (type instanceof ArrayType array) {
      return onHeap((ArrayData) value, array.elementType());
    }
    if (type instanceof MapType map) {
      return new ArrayBasedMapData(
          onHeap(((MapData) value).keyArray(), map.keyType()),
          onHeap(((MapData) value).valueArray(), map.valueType()));
    }
    if (type instanceof StructType struct) {
      @Nullable Object[] fields = new Object[struct.length()];
      Arrays.setAll(fields, at -> onHeap((InternalRow) value, at, struct.apply(at).dataType()));
      return new GenericInternalRow(fields);
    }
    return InternalRow.copyValue(value);
  }

  private static ArrayData onHeap(ArrayData array, DataType element) {
    @Nullable Object[] items = new Object[array.numElements()];
    Arrays.setAll(items, at -> onHeap(array, at, element));
    return new GenericArrayData(items);
  }

  @Override
  public void close() {
    try {
      stream.close();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }
}
