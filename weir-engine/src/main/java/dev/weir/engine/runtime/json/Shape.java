package dev.weir.engine.runtime.json;

import dev.weir.engine.runtime.text.NumberShape;
import dev.weir.engine.runtime.text.TextReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Everything seen at one place in the records, from which its type follows. Mixed kinds give text.
 */
final class Shape implements TextReader.Findings<Shape> {
  /** The choices that a load's options make. */
  record Style(boolean prefersDecimal, boolean dropsAllNull) {}

  private final NumberShape numbers = new NumberShape();
  private @Nullable DataType other;
  private @Nullable Map<String, Shape> fields;
  private @Nullable Shape elements;

  NumberShape numbers() {
    return numbers;
  }

  /** Notes a value that is no number, object or array. */
  void add(DataType type) {
    if (other == null
        || other.equals(type)
        || (other instanceof DateType && type instanceof DatetimeType)) {
      other = type;
    } else if (!(other instanceof DatetimeType && type instanceof DateType)) {
      other = DataTypes.StringType;
    }
  }

  Map<String, Shape> fields() {
    if (fields == null) {
      fields = new HashMap<>();
    }
    return fields;
  }

  Shape field(String name) {
    return fields().computeIfAbsent(name, absent -> new Shape());
  }

  Shape elements() {
    if (elements == null) {
      elements = new Shape();
    }
    return elements;
  }

  @Override
  public Shape merge(Shape more) {
    numbers.merge(more.numbers);
    if (more.other != null) {
      add(more.other);
    }
    if (more.fields != null) {
      Map<String, Shape> own = fields();
      more.fields.forEach((name, shape) -> own.merge(name, shape, Shape::merge));
    }
    if (more.elements != null) {
      elements().merge(more.elements);
    }
    return this;
  }

  /** Returns empty for what the style leaves out. An object that never has a field is text. */
  Optional<DataType> type(Style style) {
    long kinds =
        Stream.of(other, fields, elements).filter(Objects::nonNull).count()
            + (numbers.isEmpty() ? 0 : 1);
    Optional<DataType> nothing =
        style.dropsAllNull ? Optional.empty() : Optional.of(DataTypes.StringType);
    if (kinds != 1) {
      return kinds == 0 ? nothing : Optional.of(DataTypes.StringType);
    }
    if (fields != null) {
      StructType struct = struct(style);
      return struct.isEmpty() ? nothing : Optional.of(struct);
    }
    if (elements != null) {
      return elements.type(style).map(DataTypes::createArrayType);
    }
    return Optional.of(
        other != null ? other : numbers.type(DataTypes.LongType, style.prefersDecimal));
  }

  /** Returns the fields, sorted by name. */
  StructType struct(Style style) {
    List<StructField> columns = new ArrayList<>();
    new TreeMap<>(fields())
        .forEach((name, shape) ->
            shape
                .type(style)
                .ifPresent(type -> columns.add(DataTypes.createStructField(name, type, true))));
    return DataTypes.createStructType(columns);
  }
}
