package dev.weir.engine.core;

import dev.weir.engine.catalyst.coercion.Widening;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Fits rows to the columns of a stored table, and never changes a value to do so. */
public final class ExistingColumns {
  private ExistingColumns() {}

  /** Widens each column that the stored table has too, and refuses one that it cannot hold. */
  public static Dataset<Row> fit(Dataset<Row> rows, StructType stored, Position place) {
    return rows.select(
        Stream.of(rows.schema().fields())
            .map(field -> fit(field, stored, place))
            .toArray(Column[]::new));
  }

  private static Column fit(StructField given, StructType stored, Position place) {
    Column value = Tables.column(given.name());
    Optional<StructField> kept = sameName(given, stored);
    if (kept.isEmpty()) {
      return value;
    }
    DataType type = kept.get().dataType();
    requireHeld(kept.get().name(), type, given.dataType(), place);
    return (type instanceof NumericType || given.dataType() instanceof NullType
            ? value.cast(type)
            : value)
        .as(kept.get().name());
  }

  public static Optional<StructField> sameName(StructField given, StructType stored) {
    return Stream.of(stored.fields())
        .filter(field -> field.name().equalsIgnoreCase(given.name()))
        .findFirst();
  }

  /** Refuses a struct whose fields differ at all, for a store that matches them by position. */
  public static void requireSameStructs(Dataset<Row> rows, StructType stored, Position place) {
    for (StructField given : rows.schema().fields()) {
      sameName(given, stored)
          .ifPresent(kept -> requireWhole(kept.name(), kept.dataType(), given.dataType(), place));
    }
  }

  /** The store matches the fields of a struct by name, and may be adding some. */
  private static void requireHeld(String name, DataType stored, DataType given, Position place) {
    if (stored instanceof StructType storedFields && given instanceof StructType givenFields) {
      for (StructField field : givenFields.fields()) {
        sameName(field, storedFields)
            .ifPresent(kept ->
                requireHeld(name + "." + kept.name(), kept.dataType(), field.dataType(), place));
      }
    } else {
      requireWhole(name, stored, given, place);
    }
  }

  private static void requireWhole(String name, DataType stored, DataType given, Position place) {
    if (!Widening.holdsEveryValue(stored, given)) {
      throw new ScriptException(
          place,
          "the stored column '%s' is %s, which cannot hold every %s"
              .formatted(name, stored.simpleString(), given.simpleString()),
          "cast it in the query");
    }
  }

  /** Returns those of the first columns that the second lack. */
  public static List<String> missing(StructType wanted, StructType present) {
    return Stream.of(wanted.fieldNames())
        .filter(name -> Stream.of(present.fieldNames()).noneMatch(name::equalsIgnoreCase))
        .toList();
  }
}
