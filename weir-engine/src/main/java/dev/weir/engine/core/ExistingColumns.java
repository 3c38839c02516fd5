package dev.weir.engine.core;

import dev.weir.engine.catalyst.SqlSession;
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
    Optional<StructField> kept =
        Stream.of(stored.fields())
            .filter(field -> field.name().equalsIgnoreCase(given.name()))
            .findFirst();
    if (kept.isEmpty()) {
      return value;
    }
    DataType type = kept.get().dataType();
    // The store matches the fields of a struct by name, and may be adding some.
    if (type instanceof StructType && given.dataType() instanceof StructType) {
      return value.as(kept.get().name());
    }
    if (!SqlSession.holdsEveryValue(type, given.dataType())) {
      throw new ScriptException(
          place,
          "the stored column '%s' is %s, which cannot hold every %s"
              .formatted(kept.get().name(), type.simpleString(), given.dataType().simpleString()),
          "cast it in the query");
    }
    return (type instanceof NumericType || given.dataType() instanceof NullType
            ? value.cast(type)
            : value)
        .as(kept.get().name());
  }

  /** Returns those of the first columns that the second lack. */
  public static List<String> missing(StructType wanted, StructType present) {
    return Stream.of(wanted.fieldNames())
        .filter(name -> Stream.of(present.fieldNames()).noneMatch(name::equalsIgnoreCase))
        .toList();
  }
}
