package dev.weir.engine.runtime.types;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericRowWithSchema;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * {@code Object} or Spark's {@code Row}, whose values take the classes that Spark would give them.
 */
public enum Untyped implements ValueType {
  ANY,
  ROW;

  @Override
  public Optional<DataType> sqlType() {
    return Optional.empty();
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    return this == ANY || argument instanceof StructType || argument instanceof NullType
        ? Optional.of(argument)
        : Optional.empty();
  }

  @Override
  public Converter converter(DataType sql) {
    if (sql instanceof ArrayType) {
      return new SequenceType(Seq.class.getName(), ANY).converter(sql);
    }
    if (sql instanceof MapType) {
      return new MappingType(scala.collection.immutable.Map.class.getName(), ANY, ANY)
          .converter(sql);
    }
    if (sql instanceof StructType struct) {
      return rows(struct);
    }
    return Atom.of(sql)
        .map(atom -> atom.converter(sql))
        .orElseGet(
            () ->
                new Converter(
                    CatalystTypeConverters.createToScalaConverter(sql)::apply,
                    CatalystTypeConverters.createToCatalystConverter(sql)::apply));
  }

  private static Converter rows(StructType struct) {
    StructField[] fields = struct.fields();
    List<Converter> converters =
        Stream.of(fields).map(field -> ANY.converter(field.dataType())).toList();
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
          return new GenericRowWithSchema(cells, struct);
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
    if (value instanceof scala.Product product && product.productArity() == struct.length()) {
      return product::productElement;
    }
    throw Converter.misfit(value, struct);
  }
}
