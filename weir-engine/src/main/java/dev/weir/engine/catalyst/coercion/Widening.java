package dev.weir.engine.catalyst.coercion;

import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;

/** The changes of type that lose nothing. */
public final class Widening {
  private Widening() {}

  /**
   * Tells whether a column of the first type can take every value of the second, as the same kind
   * of value.
   */
  public static boolean holdsEveryValue(DataType column, DataType values) {
    boolean widens =
        column instanceof NumericType
            && (column instanceof DecimalType
                || column instanceof IntegralType
                || values instanceof FloatType
                || values instanceof IntegerType);
    return DataType.equalsIgnoreNullability(column, values)
        || values instanceof NullType
        || (widens && !(column instanceof FloatType) && Cast.canUpCast(values, column));
  }
}
