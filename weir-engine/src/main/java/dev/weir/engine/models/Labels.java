package dev.weir.engine.models;

import dev.weir.engine.catalyst.calls.Columns;
import dev.weir.engine.catalyst.models.RawColumns;
import dev.weir.engine.core.Tables;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;

/**
 * The label that each of a classifier's classes stands for.
 *
 * @param values each as text, by class
 * @param type the label's SQL type
 */
record Labels(List<String> values, String type) {
  private static final int MOST_CLASSES = 1000;

  /** Up to here a whole number is its own class, as in MLlib. */
  private static final int MOST_OWN_NUMBER = 99;

  /** Returns the labels of a model that MLlib was given class numbers for. */
  static Labels numbered(int classes) {
    return new Labels(IntStream.range(0, classes).mapToObj(Integer::toString).toList(), "double");
  }

  /** Returns a column's distinct values in order, as text. */
  static List<String> found(Dataset<Row> table, StructField label, Position place) {
    Column column = Tables.column(label.name());
    List<String> found =
        table
            .select(column)
            .distinct()
            .orderBy(column)
            .limit(MOST_CLASSES + 1)
            .select(column.cast("string"))
            .as(Encoders.STRING())
            .collectAsList();
    Optional<String> fraction =
        found.stream()
            .filter(
                value -> label.dataType() instanceof NumericType && wholeNumber(value).isEmpty())
            .findFirst();
    String problem =
        fraction.isPresent()
            ? "holds " + fraction.get() + ", which is no class"
            : found.size() > MOST_CLASSES
                ? "has more than " + MOST_CLASSES + " different values"
                : found.size() < 2 ? "is '" + found.get(0) + "' in every row" : "";
    if (!problem.isEmpty()) {
      throw new ScriptException(
          place,
          "the label '%s' %s".formatted(label.name(), problem),
          found.size() < 2
              ? "a classifier needs rows of at least two classes"
              : "LinearRegression and GBTRegressor predict a number");
    }
    return found;
  }

  /** Returns the labels with each as its own class, if all are small whole numbers. */
  static Optional<Labels> asTheirOwnNumbers(List<String> found, DataType type) {
    SortedMap<Integer, String> byNumber = new TreeMap<>();
    for (String value : found) {
      wholeNumber(value)
          .filter(number -> number.signum() >= 0 && number.doubleValue() <= MOST_OWN_NUMBER)
          .ifPresent(number -> byNumber.put(number.intValue(), value));
    }
    if (byNumber.size() < found.size()) {
      return Optional.empty();
    }
    return Optional.of(
        new Labels(
            IntStream.rangeClosed(0, byNumber.lastKey())
                .mapToObj(number -> byNumber.getOrDefault(number, Integer.toString(number)))
                .toList(),
            type.sql()));
  }

  private static Optional<BigDecimal> wholeNumber(String text) {
    try {
      return Optional.of(new BigDecimal(text))
          .filter(number -> number.stripTrailingZeros().scale() <= 0);
    } catch (NumberFormatException noNumber) {
      return Optional.empty();
    }
  }

  DataType sqlType() {
    return DataType.fromDDL(type);
  }

  /** Returns each row's class. A label that training did not have gets the class after the last. */
  Column classOf(Dataset<Row> table, StructField label) {
    Column written = Tables.column(label.name());
    Column typed = written.try_cast(sqlType());
    // The cast would take 1.5 for the label 1.
    Column exact =
        label.dataType() instanceof NumericType && sqlType() instanceof NumericType
            ? functions.when(typed.equalTo(written), typed)
            : typed;
    return Columns.call(table, label.name(), RawColumns.numbering(new ArrayList<>(values)), exact)
        .cast("double");
  }
}
