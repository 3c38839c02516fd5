package dev.weir.engine.runtime.xml;

import dev.weir.engine.runtime.grid.CellReader;
import dev.weir.engine.runtime.grid.Cells;
import dev.weir.engine.runtime.grid.Complaint;
import dev.weir.engine.runtime.grid.Conventions;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Converts a row that Spark has parsed with every number and time as text. Spark's own conversion
 * reads "1,5" as 15 and "12 kg" as 12. It serves one thread.
 */
final class XmlValues {
  private final Conventions conventions;
  private final UnaryOperator<Object> root;
  private final Cells cell = new Cells();
  private final GenericInternalRow converted = new GenericInternalRow(1);
  private @Nullable Complaint misfit;

  XmlValues(StructType columns, Conventions conventions) {
    this.conventions = conventions;
    this.root = conversion("", columns);
  }

  /** Returns the type to ask Spark's parser for. */
  static DataType asText(DataType type) {
    if (type instanceof StructType struct) {
      return DataTypes.createStructType(
          Stream.of(struct.fields())
              .map(field ->
                  DataTypes.createStructField(field.name(), asText(field.dataType()), true))
              .toList());
    }
    if (type instanceof ArrayType array) {
      return DataTypes.createArrayType(asText(array.elementType()));
    }
    if (type instanceof MapType map) {
      return DataTypes.createMapType(map.keyType(), asText(map.valueType()));
    }
    return isConverted(type) ? DataTypes.StringType : type;
  }

  private static boolean isConverted(DataType type) {
    return type instanceof NumericType
        || type instanceof DatetimeType
        || type instanceof BooleanType;
  }

  /** Puts null in the place of what does not fit. */
  InternalRow convert(InternalRow parsed) {
    misfit = null;
    return (InternalRow) root.apply(parsed);
  }

  /** Returns the first thing that did not fit in the latest row. */
  Optional<Complaint> misfit() {
    return Optional.ofNullable(misfit);
  }

  private UnaryOperator<Object> conversion(String name, DataType type) {
    UnaryOperator<Object> present = conversionOfPresent(name, type);
    return value -> value == null ? null : present.apply(value);
  }

  private UnaryOperator<Object> conversionOfPresent(String name, DataType type) {
    if (type instanceof StructType struct) {
      StructType parsed = (StructType) asText(struct);
      List<UnaryOperator<Object>> fields =
          Stream.of(struct.fields())
              .map(field -> conversion(field.name(), field.dataType()))
              .toList();
      return value -> {
        Object[] values = new Object[fields.size()];
        Arrays.setAll(
            values,
            at ->
                fields
                    .get(at)
                    .apply(((InternalRow) value).get(at, parsed.fields()[at].dataType())));
        return new GenericInternalRow(values);
      };
    }
    if (type instanceof ArrayType array) {
      UnaryOperator<Object> element = conversion(name, array.elementType());
      return value ->
          new GenericArrayData(Stream.of(((ArrayData) value).array()).map(element).toArray());
    }
    if (type instanceof MapType map) {
      UnaryOperator<Object> values = conversion(name, DataTypes.createArrayType(map.valueType()));
      return value ->
          new ArrayBasedMapData(
              ((MapData) value).keyArray(),
              (ArrayData) values.apply(((MapData) value).valueArray()));
    }
    if (!isConverted(type)) {
      return value -> value;
    }
    CellReader reader = CellReader.of(DataTypes.createStructField(name, type, true), conventions);
    return value -> read(value.toString(), reader);
  }

  private @Nullable Object read(String text, CellReader reader) {
    cell.clear();
    cell.add(text.strip(), Cells.Kind.WRITTEN);
    if (reader.read(cell, 0, converted, 0)) {
      return converted.genericGet(0);
    }
    misfit = misfit != null ? misfit : reader.complaint(cell, 0);
    return null;
  }
}
