package dev.weir.engine.profiling;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.hex;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.nanvl;
import static org.apache.spark.sql.functions.unix_micros;

import dev.weir.engine.core.Cells;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampType;

/**
 * The values of any column, in three parts that together tell them apart and sort them. Turning
 * numbers into text would take most of a profile's time. NaN counts as null.
 */
final class Values {
  static final String NUMBER = "number";
  static final String EXACT = "exact";
  static final String TEXT = "text";

  private Values() {}

  static Dataset<Row> of(Dataset<Row> table) {
    // Names may repeat.
    Dataset<Row> numbered =
        table.toDF(
            IntStream.range(0, table.columns().length)
                .mapToObj(index -> "c" + index)
                .toArray(String[]::new));
    return Cells.of(numbered, List.of(numbered.schema().fields()), Values::parts);
  }

  private static List<Column> parts(Column value, DataType type) {
    Column none = lit(null);
    Column number = type instanceof NumericType ? nanvl(value.cast("double"), none) : none;
    Column exact =
        type instanceof LongType
            ? value
            : type instanceof TimestampType ? unix_micros(value) : none;
    Column text =
        type instanceof BinaryType
            ? hex(value)
            : type instanceof NumericType && !(type instanceof DecimalType) ? none : value;
    return List.of(
        number.cast("double").as(NUMBER),
        exact.cast("long").as(EXACT),
        text.cast("string").as(TEXT));
  }

  static Column isPresent() {
    return col(NUMBER).isNotNull().or(col(TEXT).isNotNull());
  }

  /** Returns the three parts as one value. */
  static Column whole() {
    return functions.struct(NUMBER, EXACT, TEXT);
  }

  /** Returns each distinct value of each column, with its {@code count}. */
  static Dataset<Row> counted(Dataset<Row> values) {
    return values.groupBy(Cells.POSITION, NUMBER, EXACT, TEXT).count();
  }

  /** Returns a {@link #whole} value as its column would show it. */
  static String shown(Row value, DataType type) {
    if (!value.isNullAt(2) || value.isNullAt(0)) {
      return String.valueOf(value.getString(2));
    }
    if (type instanceof FloatType) {
      return Float.toString((float) value.getDouble(0));
    }
    return type instanceof DoubleType
        ? Double.toString(value.getDouble(0))
        : Long.toString(value.isNullAt(1) ? (long) value.getDouble(0) : value.getLong(1));
  }
}
