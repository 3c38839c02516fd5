package dev.weir.engine.runtime.models;

import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.jspecify.annotations.Nullable;

/**
 * One row's feature vector, read where it lies: in the row's own arrays, or in cells that generated
 * code fills from columns. It is reused from row to row.
 */
public final class Features {
  private @Nullable ArrayData rowValues;
  private @Nullable ArrayData rowIndices;
  private double[] values = {};
  private int[] indices = {};
  private boolean sparse;
  private int size;
  private int entries;
  private boolean metNull;
  private @Nullable Vector overCells;

  /** Points at a vector. */
  public void point(InternalRow vector) {
    ArrayData held = vector.getArray(VectorRows.VALUES);
    rowValues = held;
    entries = held.numElements();
    sparse = vector.getByte(VectorRows.KIND) == VectorRows.SPARSE;
    rowIndices = sparse ? vector.getArray(VectorRows.INDICES) : null;
    size = sparse ? vector.getInt(VectorRows.SIZE) : entries;
  }

  /** Makes room for the vectors that generated code will put together. */
  public Features withCells(int vectorSize, int cells, boolean indexed) {
    size = vectorSize;
    entries = cells;
    sparse = indexed;
    values = new double[cells];
    indices = new int[indexed ? cells : 0];
    return this;
  }

  public void put(int entry, boolean isNull, double value) {
    metNull |= isNull;
    values[entry] = value;
  }

  public void putIndex(int entry, int index) {
    indices[entry] = index;
  }

  /** Ends a row that was put together, and tells whether it has all its values. */
  public boolean finish() {
    boolean whole = !metNull;
    metNull = false;
    return whole;
  }

  int size() {
    return size;
  }

  boolean isSparse() {
    return sparse;
  }

  int entries() {
    return entries;
  }

  double value(int entry) {
    return rowValues == null ? values[entry] : rowValues.getDouble(entry);
  }

  /** Returns where an entry of a sparse vector lies. */
  int index(int entry) {
    return rowIndices == null ? indices[entry] : rowIndices.getInt(entry);
  }

  /** MLlib's arithmetic takes only Java's arrays, so this fills the cells and wraps them. */
  Vector asVector() {
    if (rowValues != null) {
      if (values.length != entries || indices.length != (sparse ? entries : 0)) {
        withCells(size, entries, sparse).overCells = null;
      }
      for (int entry = 0; entry < values.length; entry++) {
        values[entry] = value(entry);
      }
      for (int entry = 0; entry < indices.length; entry++) {
        indices[entry] = index(entry);
      }
    }
    if (overCells == null) {
      overCells = sparse ? new SparseVector(size, indices, values) : new DenseVector(values);
    }
    return overCells;
  }
}
