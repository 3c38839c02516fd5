package dev.weir.engine.runtime;

import static dev.weir.engine.runtime.Scala.seq;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Small helpers for rows whose columns are known by position. */
public final class Rows {
  private Rows() {}

  public static StructType structOf(List<DataType> types) {
    return DataTypes.createStructType(
        IntStream.range(0, types.size())
            .mapToObj(
                index -> DataTypes.createStructField("_" + (index + 1), types.get(index), true))
            .toList());
  }

  public static List<DataType> typesOf(StructType struct) {
    return Stream.of(struct.fields()).map(StructField::dataType).toList();
  }

  public static List<Expression> references(List<DataType> types, int firstOrdinal) {
    return IntStream.range(0, types.size())
        .<Expression>mapToObj(
            index -> new BoundReference(firstOrdinal + index, types.get(index), true))
        .toList();
  }

  /** Makes expressions read their columns by position, from a row of these. */
  public static <E extends Expression> List<E> bind(
      List<E> expressions, List<? extends Attribute> row) {
    return Scala.list(
        BindReferences.bindReferences(
            Scala.<E>seq(expressions), package$.MODULE$.AttributeSeq(Scala.<Attribute>seq(row))));
  }

  /** Copies the columns of these types, from an ordinal on, into a row that it reuses. */
  public static UnsafeProjection projection(List<DataType> types, int firstOrdinal) {
    return UnsafeProjection.create(seq(references(types, firstOrdinal)));
  }
}
