package dev.weir.engine.runtime.types;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.RowKind;
import org.apache.flink.types.RowUtils;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericRowWithSchema;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * {@code Object} or Spark's {@code Row}, whose values take the classes that Spark would give them.
 */
public enum Untyped implements ValueType {
  ANY,
  ROW,
  /** Flink's {@code Row}, whose values take the classes that Flink would give them. */
  FLINK_ROW,
  FLINK_ANY;

  @Override
  public Optional<DataType> sqlType() {
    return Optional.empty();
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    return this == ANY
            || this == FLINK_ANY
            || argument instanceof StructType
            || argument instanceof NullType
        ? Optional.of(argument)
        : Optional.empty();
  }

  @Override
  public Converter converter(DataType sql) {
    boolean flink = this == FLINK_ROW || this == FLINK_ANY;
    Untyped parts = flink ? FLINK_ANY : ANY;
    if (sql instanceof ArrayType) {
      return new SequenceType(flink ? Object[].class.getTypeName() : Seq.class.getName(), parts)
          .converter(sql);
    }
    if (sql instanceof MapType) {
      return new MappingType(
              (flink ? Map.class : scala.collection.immutable.Map.class).getName(), parts, parts)
          .converter(sql);
    }
    if (sql instanceof StructType struct) {
      return rows(struct, parts);
    }
    if (flink && (sql instanceof DateType || sql instanceof TimestampType)) {
      return (sql instanceof DateType ? Atom.LOCAL_DATE : Atom.INSTANT).converter(sql);
    }
    return Atom.of(sql)
        .map(atom -> atom.converter(sql))
        .orElseGet(() ->
            new Converter(
                CatalystTypeConverters.createToScalaConverter(sql)::apply,
                CatalystTypeConverters.createToCatalystConverter(sql)::apply));
  }

  private static Converter rows(StructType struct, Untyped parts) {
    StructField[] fields = struct.fields();
    List<Converter> converters =
        Stream.of(fields).map(field -> parts.converter(field.dataType())).toList();
    LinkedHashMap<String, Integer> positions = new LinkedHashMap<>();
    IntStream.range(0, fields.length).forEach(index -> positions.put(fields[index].name(), index));
    return new Converter(
        value -> {
          InternalRow row = (InternalRow) value;
          @Nullable Object[] cells = new Object[fields.length];
          Arrays.setAll(
              cells,
              index ->
                  converters
                      .get(index)
                      .toJvm(
                          row.isNullAt(index) ? null : row.get(index, fields[index].dataType())));
          return parts == ANY
              ? new GenericRowWithSchema(cells, struct)
              : RowUtils.createRowWithNamedPositions(RowKind.INSERT, cells, positions);
        },
        value -> {
          IntFunction<@Nullable Object> cell = cellsOf(value, struct);
          @Nullable Object[] cells = new Object[fields.length];
          Arrays.setAll(cells, index -> converters.get(index).toSql(cell.apply(index)));
          return new GenericInternalRow(cells);
        });
  }

  private static IntFunction<@Nullable Object> cellsOf(Object value, StructType struct) {
    if (value instanceof Row row && row.length() == struct.length()) {
      return row::get;
    }
    if (value instanceof org.apache.flink.types.Row row
        && (row.getFieldNames(false) != null || row.getArity() == struct.length())) {
      return row.getFieldNames(false) != null
          ? index -> row.getField(struct.fields()[index].name())
          : row::getField;
    }
    if (value instanceof scala.Product product && product.productArity() == struct.length()) {
      return product::productElement;
    }
    throw Converter.misfit(value, struct);
  }
}
