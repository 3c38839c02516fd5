package dev.weir.engine.runtime.builtins;

import static java.util.Objects.requireNonNull;

import com.google.common.math.Stats;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.jspecify.annotations.Nullable;

/** The functions on vectors. An array that holds a null gives null, as a null array does. */
public final class VectorFunctions {
  private VectorFunctions() {}

  @SqlFunction(call = "vec_sparse(size, map)", gives = "a sparse vector, from indexes to values")
  public static @Nullable Vector sparse(int size, Map<Integer, @Nullable Double> entries) {
    if (Inputs.holdsNull(entries.values())) {
      return null;
    }
    SortedMap<Integer, @Nullable Double> sorted = new TreeMap<>(entries);
    sorted.keySet().forEach(index -> Inputs.index(index, size));
    return new SparseVector(
        Inputs.size(size), Ints.toArray(sorted.keySet()), Inputs.doubles(sorted.values()));
  }

  @SqlFunction(call = "onehot(i, size)", gives = "a sparse vector that is 1 at i, if it has an i")
  public static Vector oneHot(int index, int size) {
    return index >= 0 && index < size
        ? new SparseVector(size, new int[] {index}, new double[] {1})
        : new SparseVector(Inputs.size(size), new int[0], new double[0]);
  }

  @SqlFunction(call = "vec_array(v)", gives = "the elements as an array")
  public static double[] array(Vector vector) {
    return vector.toArray();
  }

  @SqlFunction(call = "vec_mk_string(separator, v)", gives = "the elements as one text")
  public static String text(String separator, Vector vector) {
    return Doubles.join(separator, vector.toArray());
  }

  @SqlFunction(call = "vec_argmax(v)", gives = "the index of the first largest element")
  public static int largest(Vector vector) {
    return vector.argmax();
  }

  @SqlFunction(call = "vec_concat(array)", gives = "the vectors end to end, dense or sparse")
  public static @Nullable Vector concatenate(List<@Nullable Vector> vectors) {
    if (Inputs.holdsNull(vectors)) {
      return null;
    }
    IntStream.Builder indices = IntStream.builder();
    DoubleStream.Builder values = DoubleStream.builder();
    int size = 0;
    for (Vector vector : vectors) {
      SparseVector part = requireNonNull(vector).toSparse();
      for (int entry = 0; entry < part.indices().length; entry++) {
        indices.add(size + part.indices()[entry]);
        values.add(part.values()[entry]);
      }
      size = Math.addExact(size, part.size());
    }
    return new SparseVector(size, indices.build().toArray(), values.build().toArray()).compressed();
  }

  @SqlFunction(call = "vec_slice(v, indexes)", gives = "the elements at these indexes")
  public static @Nullable Vector slice(Vector vector, List<@Nullable Integer> indexes) {
    return Inputs.holdsNull(indexes) ? null : pick(vector, Inputs.ints(indexes));
  }

  @SqlFunction(call = "vec_range(v, array(from, to))", gives = "the elements from, and before to")
  public static @Nullable Vector range(Vector vector, List<@Nullable Integer> bounds) {
    if (Inputs.holdsNull(bounds)) {
      return null;
    }
    int[] ends = Inputs.ints(bounds);
    Inputs.require(
        ends.length == 2 && 0 <= ends[0] && ends[0] <= ends[1] && ends[1] <= vector.size(),
        "%s is no range of a vector of %s elements",
        bounds,
        vector.size());
    return pick(vector, IntStream.range(ends[0], ends[1]).toArray());
  }

  private static Vector pick(Vector vector, int[] indexes) {
    Vector picked =
        new DenseVector(
            IntStream.of(indexes)
                .mapToDouble(index -> vector.apply(Inputs.index(index, vector.size())))
                .toArray());
    return vector instanceof SparseVector ? picked.toSparse() : picked;
  }

  @SqlFunction(
      call = "vec_cosine(a, b)",
      gives = "the cosine similarity; 0 if a vector is all zeros or the sizes differ")
  public static double cosine(Vector left, Vector right) {
    double lengths = Vectors.norm(left, 2) * Vectors.norm(right, 2);
    return left.size() != right.size() || lengths == 0 ? 0 : left.dot(right) / lengths;
  }

  @SqlFunction(call = "vec_sqdist(a, b)", gives = "the squared distance")
  public static double squaredDistance(Vector left, Vector right) {
    sameSize(left, right);
    return Vectors.sqdist(left, right);
  }

  @SqlFunction(call = "vec_norm(v, p)", gives = "the p-norm")
  public static double norm(Vector vector, double order) {
    Inputs.require(order >= 1, "p must be at least 1, and is %s", order);
    return Vectors.norm(vector, order);
  }

  @SqlFunction(call = "vec_mean(v)", gives = "the mean of the elements")
  public static @Nullable Double mean(Vector vector) {
    return vector.size() == 0 ? null : DoubleStream.of(vector.toArray()).sum() / vector.size();
  }

  @SqlFunction(call = "vec_stddev(v)", gives = "the sample standard deviation of the elements")
  public static @Nullable Double deviation(Vector vector) {
    return vector.size() < 2 ? null : Stats.of(vector.toArray()).sampleStandardDeviation();
  }

  @SqlFunction(call = "vec_wise_add(a, b)", gives = "a + b, element by element")
  public static Vector add(Vector left, Vector right) {
    return pairwise(left, right, Double::sum);
  }

  @SqlFunction(call = "vec_wise_dif(a, b)", gives = "a - b, element by element")
  public static Vector subtract(Vector left, Vector right) {
    return pairwise(left, right, (a, b) -> a - b);
  }

  @SqlFunction(call = "vec_wise_mul(a, b)", gives = "a * b, element by element")
  public static Vector multiply(Vector left, Vector right) {
    return pairwise(left, right, (a, b) -> a * b);
  }

  @SqlFunction(call = "vec_wise_mod(a, b)", gives = "a % b, element by element")
  public static Vector remainder(Vector left, Vector right) {
    return pairwise(left, right, (a, b) -> a % b);
  }

  @SqlFunction(call = "vec_inplace_add(v, x)", gives = "each element plus x")
  public static Vector plus(Vector vector, double number) {
    return each(vector, element -> element + number);
  }

  @SqlFunction(call = "vec_inplace_ew_mul(v, x)", gives = "each element times x")
  public static Vector times(Vector vector, double number) {
    return each(vector, element -> element * number);
  }

  @SqlFunction(call = "vec_ceil(v)", gives = "each element rounded up")
  public static Vector ceiling(Vector vector) {
    return each(vector, Math::ceil);
  }

  @SqlFunction(call = "vec_floor(v)", gives = "each element rounded down")
  public static Vector floor(Vector vector) {
    return each(vector, Math::floor);
  }

  private static Vector each(Vector vector, DoubleUnaryOperator change) {
    return new DenseVector(DoubleStream.of(vector.toArray()).map(change).toArray());
  }

  private static Vector pairwise(Vector left, Vector right, DoubleBinaryOperator combine) {
    sameSize(left, right);
    double[] lefts = left.toArray();
    double[] rights = right.toArray();
    double[] combined = new double[lefts.length];
    Arrays.setAll(combined, index -> combine.applyAsDouble(lefts[index], rights[index]));
    return new DenseVector(combined);
  }

  private static void sameSize(Vector left, Vector right) {
    Inputs.require(
        left.size() == right.size(),
        "the vectors differ in size: %s and %s",
        left.size(),
        right.size());
  }
}
