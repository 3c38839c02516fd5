package dev.weir.engine.runtime.aggregate;

import dev.weir.engine.runtime.ConversionException;
import dev.weir.engine.runtime.aggregate.StateRow.Kind;
import dev.weir.engine.runtime.types.Converter;
import dev.weir.engine.runtime.types.Untyped;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericRowWithSchema;
import org.apache.spark.sql.expressions.MutableAggregationBuffer;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * The buffer, and the input row, that a {@code UserDefinedAggregateFunction} sees. Numbers are read
 * and written in place, and other values stay in the user's own classes between calls.
 */
public final class LiveRow extends MutableAggregationBuffer {
  private final StructType schema;
  private final Converter[] converters;
  private final Kind[] kinds;
  private final @Nullable Class<?>[] keptAsGiven;
  private StateRow cells;

  LiveRow(StructType schema) {
    List<DataType> types = cellsOf(schema);
    this.schema = schema;
    this.converters =
        Stream.of(schema.fields())
            .map(field -> Untyped.ANY.converter(field.dataType()))
            .toArray(Converter[]::new);
    this.kinds = types.stream().map(Kind::of).toArray(Kind[]::new);
    this.keptAsGiven =
        Stream.of(schema.fields())
            .map(field -> immutableClassOf(field.dataType()))
            .toArray(Class<?>[]::new);
    this.cells = new StateRow(new StateRow.Layout(types));
  }

  /** A date is a number to Spark, but an object to the user. */
  static List<DataType> cellsOf(StructType schema) {
    return Stream.of(schema.fields())
        .map(field -> isPlainNumber(field.dataType()) ? field.dataType() : Aggregation.LIVE_OBJECT)
        .toList();
  }

  public static boolean isPlainNumber(DataType type) {
    return type instanceof BooleanType
        || (type instanceof NumericType && !(type instanceof DecimalType));
  }

  /** Spark copies whatever is put in a buffer. These classes cannot change, so need no copy. */
  private static @Nullable Class<?> immutableClassOf(DataType type) {
    Predicate<DataType> simple = part -> isPlainNumber(part) || part instanceof StringType;
    if (type instanceof ArrayType array && simple.test(array.elementType())) {
      return Seq.class;
    }
    if (type instanceof MapType map && simple.test(map.keyType()) && simple.test(map.valueType())) {
      return scala.collection.immutable.Map.class;
    }
    return type instanceof StringType ? String.class : null;
  }

  /** Makes this row a view of another state. */
  public LiveRow over(StateRow state) {
    cells = state;
    return this;
  }

  public StateRow cells() {
    return cells;
  }

  LiveRow read(InternalRow stored) {
    for (int cell = 0; cell < kinds.length; cell++) {
      if (stored.isNullAt(cell)) {
        cells.setNullAt(cell);
      } else if (kinds[cell] == Kind.LONG) {
        cells.setLong(cell, stored.getLong(cell));
      } else if (kinds[cell] == Kind.DOUBLE) {
        cells.setDouble(cell, stored.getDouble(cell));
      } else {
        cells.update(
            cell, converters[cell].toJvm(stored.get(cell, schema.fields()[cell].dataType())));
      }
    }
    return this;
  }

  InternalRow write() {
    @Nullable Object[] values = new Object[kinds.length];
    Arrays.setAll(values, cell -> converters[cell].toSql(cells.genericGet(cell)));
    return new GenericInternalRow(values);
  }

  /** Unboxes before anything else, so that the JIT can drop the box that the caller made. */
  @Override
  @SuppressWarnings("IfChainToSwitch") // For each value, and a switch on types is a slower call.
  public void update(int cell, @Nullable Object value) {
    if (value instanceof Long number) {
      updateLong(cell, number);
    } else if (value instanceof Double number) {
      updateDouble(cell, number);
    } else if (value instanceof Integer number) {
      updateInt(cell, number);
    } else {
      updateChecked(cell, value);
    }
  }

  private void updateLong(int cell, long value) {
    if (kinds[cell] == Kind.LONG) {
      cells.setLong(cell, value);
    } else {
      updateChecked(cell, value);
    }
  }

  private void updateDouble(int cell, double value) {
    if (kinds[cell] == Kind.DOUBLE) {
      cells.setDouble(cell, value);
    } else {
      updateChecked(cell, value);
    }
  }

  private void updateInt(int cell, int value) {
    if (kinds[cell] == Kind.INT) {
      cells.setInt(cell, value);
    } else {
      updateChecked(cell, value);
    }
  }

  private void updateChecked(int cell, @Nullable Object value) {
    Class<?> immutable = keptAsGiven[cell];
    boolean keep = immutable != null && immutable.isInstance(value);
    cells.update(cell, keep ? value : converters[cell].toJvm(converters[cell].toSql(value)));
  }

  @Override
  public @Nullable Object get(int cell) {
    return cells.genericGet(cell);
  }

  @Override
  public boolean isNullAt(int cell) {
    return cells.isNullAt(cell);
  }

  @Override
  public long getLong(int cell) {
    return cells.getLong(checked(cell, Kind.LONG));
  }

  @Override
  public double getDouble(int cell) {
    return cells.getDouble(checked(cell, Kind.DOUBLE));
  }

  @Override
  public int getInt(int cell) {
    return cells.getInt(checked(cell, Kind.INT));
  }

  private int checked(int cell, Kind wanted) {
    if (kinds[cell] != wanted || cells.isNullNumber(cell)) {
      throw misread(cell, wanted);
    }
    return cell;
  }

  private ConversionException misread(int cell, Kind wanted) {
    StructField field = schema.fields()[cell];
    return new ConversionException(
        kinds[cell] == wanted
            ? "'%s' is null; test isNullAt(%d) before reading it".formatted(field.name(), cell)
            : "'%s' has the type %s, and is read as %s"
                .formatted(
                    field.name(),
                    field.dataType().simpleString(),
                    wanted.name().toLowerCase(Locale.ROOT)));
  }

  @Override
  public int length() {
    return kinds.length;
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public int fieldIndex(String name) {
    return schema.fieldIndex(name);
  }

  @Override
  public Row copy() {
    return new GenericRowWithSchema(
        IntStream.range(0, length()).mapToObj(this::get).toArray(), schema);
  }
}
