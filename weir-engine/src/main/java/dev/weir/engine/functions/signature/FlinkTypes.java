package dev.weir.engine.functions.signature;

import dev.weir.engine.runtime.types.Declared;
import dev.weir.engine.runtime.types.ValueType;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.jspecify.annotations.Nullable;

/** Reads the SQL types that Flink's hints and type descriptions state. */
public final class FlinkTypes {
  private FlinkTypes() {}

  /** Returns empty for a hint that names no type, or only "RAW". */
  public static Optional<DataType> of(@Nullable DataTypeHint hint) {
    if (hint == null || hint.value().isEmpty() || hint.value().startsWith("RAW")) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          convert(LogicalTypeParser.parse(hint.value(), FlinkTypes.class.getClassLoader())));
    } catch (org.apache.flink.table.api.ValidationException malformed) {
      throw new UnsupportedTypeException(
          "the hint \"" + hint.value() + "\" is no type: " + malformed.getMessage());
    }
  }

  @SuppressWarnings("deprecation") // So are the methods that give these descriptions.
  public static DataType of(TypeInformation<?> legacy) {
    return convert(TypeConversions.fromLegacyInfoToDataType(legacy).getLogicalType());
  }

  private static DataType convert(LogicalType type) {
    List<LogicalType> parts = type.getChildren();
    return switch (type.getTypeRoot()) {
      case BOOLEAN, TINYINT, SMALLINT, BIGINT, FLOAT, DOUBLE, DATE, INTEGER ->
          DataType.fromDDL(type.getTypeRoot().name());
      case CHAR, VARCHAR -> DataTypes.StringType;
      case BINARY, VARBINARY -> DataTypes.BinaryType;
      case DECIMAL ->
          type instanceof org.apache.flink.table.types.logical.DecimalType decimal
              ? DataTypes.createDecimalType(decimal.getPrecision(), decimal.getScale())
              : DecimalType.SYSTEM_DEFAULT();
      case TIMESTAMP_WITHOUT_TIME_ZONE -> DataTypes.TimestampNTZType;
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> DataTypes.TimestampType;
      case INTERVAL_DAY_TIME -> DataTypes.createDayTimeIntervalType();
      case INTERVAL_YEAR_MONTH -> DataTypes.createYearMonthIntervalType();
      case ARRAY -> DataTypes.createArrayType(convert(parts.get(0)));
      case MAP -> DataTypes.createMapType(convert(parts.get(0)), convert(parts.get(1)));
      case MULTISET -> DataTypes.createMapType(convert(parts.get(0)), DataTypes.IntegerType);
      case ROW ->
          DataTypes.createStructType(
              ((RowType) type)
                  .getFields().stream()
                      .map(field ->
                          DataTypes.createStructField(
                              field.getName(), convert(field.getType()), true))
                      .toList());
      default ->
          throw new UnsupportedTypeException("SQL has no type for " + type.asSummaryString());
    };
  }

  /** A hint gives the whole type where the class tells none; otherwise only its decimals' sizes. */
  static ValueType hinted(ValueType jvm, Optional<DataType> hint) {
    if (hint.isEmpty()) {
      return jvm;
    }
    DataType type = jvm.sqlType().map(own -> withDecimalsOf(hint.get(), own)).orElse(hint.get());
    return jvm.sqlType().equals(Optional.of(type)) ? jvm : new Declared(jvm, type);
  }

  private static DataType withDecimalsOf(DataType hint, DataType own) {
    if (own instanceof ArrayType array && hint instanceof ArrayType hinted) {
      return DataTypes.createArrayType(
          withDecimalsOf(hinted.elementType(), array.elementType()), array.containsNull());
    }
    if (own instanceof MapType map && hint instanceof MapType hinted) {
      return DataTypes.createMapType(
          withDecimalsOf(hinted.keyType(), map.keyType()),
          withDecimalsOf(hinted.valueType(), map.valueType()),
          map.valueContainsNull());
    }
    return own instanceof DecimalType && hint instanceof DecimalType ? hint : own;
  }
}
