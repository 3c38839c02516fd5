package dev.weir.engine.runtime.builtins;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.spark.ml.linalg.DenseMatrix;
import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.ml.linalg.Matrix;
import org.apache.spark.ml.linalg.Vector;
import org.jspecify.annotations.Nullable;

/** The functions on matrices. */
public final class MatrixFunctions {
  private MatrixFunctions() {}

  @SqlFunction(call = "matrix_dense(rows)", gives = "a matrix, from an array of its rows")
  public static @Nullable Matrix dense(List<@Nullable List<@Nullable Double>> rows) {
    if (rows.stream().anyMatch(row -> row == null || Inputs.holdsNull(row))) {
      return null;
    }
    double[][] cells =
        rows.stream().map(row -> Inputs.doubles(requireNonNull(row))).toArray(double[][]::new);
    int columns = cells.length == 0 ? 0 : cells[0].length;
    for (double[] row : cells) {
      Inputs.require(
          row.length == columns, "the rows differ in size: %s and %s", columns, row.length);
    }
    return new DenseMatrix(cells.length, columns, Doubles.concat(cells), true).toDenseColMajor();
  }

  @SqlFunction(call = "array_onehot(array, size)", gives = "a matrix, one onehot for each element")
  public static @Nullable Matrix oneHot(List<@Nullable Integer> indexes, int size) {
    if (Inputs.holdsNull(indexes)) {
      return null;
    }
    int[] hot = Inputs.ints(indexes);
    DenseMatrix matrix = DenseMatrix.zeros(hot.length, Inputs.size(size));
    for (int row = 0; row < hot.length; row++) {
      if (hot[row] >= 0 && hot[row] < size) {
        matrix.update(row, hot[row], 1);
      }
    }
    return matrix;
  }

  @SqlFunction(call = "matrix_array(m)", gives = "the rows as arrays")
  public static double[][] rows(Matrix matrix) {
    double[][] rows = new double[matrix.numRows()][matrix.numCols()];
    for (int index = 0; index < rows.length; index++) {
      int row = index;
      Arrays.setAll(rows[row], column -> matrix.apply(row, column));
    }
    return rows;
  }

  @SqlFunction(
      call = "matrix_sum(m, axis)",
      gives = "the columns' sums for axis 0, the rows' for 1")
  public static Vector sum(Matrix matrix, int axis) {
    Inputs.require(axis == 0 || axis == 1, "the axis is 0 or 1, not %s", axis);
    return new DenseVector(
        Stream.of(rows(axis == 0 ? matrix.transpose() : matrix))
            .mapToDouble(row -> DoubleStream.of(row).sum())
            .toArray());
  }
}
