package dev.weir.engine.runtime.types;

import dev.weir.engine.runtime.ConversionException;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.ml.linalg.Matrix;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.UserDefinedType;

/** MLlib's vectors and matrices. An array of numbers serves as a vector too. */
public enum Linalg implements ValueType {
  VECTOR("Vector"),
  DENSE_VECTOR("DenseVector"),
  SPARSE_VECTOR("SparseVector"),
  MATRIX("Matrix"),
  DENSE_MATRIX("DenseMatrix");

  private final String className;

  Linalg(String simpleName) {
    this.className = "org.apache.spark.ml.linalg." + simpleName;
  }

  public static Optional<ValueType> of(Class<?> jvmClass) {
    return Stream.of(values())
        .filter(type -> type.className.equals(jvmClass.getName()))
        .<ValueType>map(type -> type)
        .findFirst();
  }

  public static boolean isVector(DataType type) {
    return type instanceof UserDefinedType<?> && type.equals(SQLDataTypes.VectorType());
  }

  private boolean isMatrix() {
    return this == MATRIX || this == DENSE_MATRIX;
  }

  private DataType type() {
    return isMatrix() ? SQLDataTypes.MatrixType() : SQLDataTypes.VectorType();
  }

  @Override
  public Optional<DataType> sqlType() {
    return Optional.of(type());
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    if (!isMatrix() && argument instanceof ArrayType array) {
      return Atom.DOUBLE.accept(array.elementType()).map(DataTypes::createArrayType);
    }
    return sqlType().filter(type -> type.equals(argument) || argument instanceof NullType);
  }

  @Override
  @SuppressWarnings("unchecked")
  public Converter converter(DataType sql) {
    UserDefinedType<Object> stored = (UserDefinedType<Object>) type();
    return new Converter(
        value -> {
          Object read = value instanceof ArrayData array ? dense(array) : stored.deserialize(value);
          return switch (this) {
            case VECTOR, MATRIX -> read;
            case DENSE_VECTOR -> ((Vector) read).toDense();
            case SPARSE_VECTOR -> ((Vector) read).toSparse();
            case DENSE_MATRIX -> ((Matrix) read).toDense();
          };
        },
        stored::serialize);
  }

  private static Vector dense(ArrayData array) {
    if (IntStream.range(0, array.numElements()).anyMatch(array::isNullAt)) {
      throw new ConversionException("an array that holds a null cannot become a vector");
    }
    return new DenseVector(array.toDoubleArray());
  }
}
