package dev.weir.engine.runtime.types;

import dev.weir.engine.runtime.UserCode;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** A JVM array, or a Java or Scala collection: an array in SQL. */
public record SequenceType(String className, ValueType element) implements ValueType {
  @Override
  public Optional<DataType> sqlType() {
    return element.sqlType().map(type -> DataTypes.createArrayType(type, element.isNullable()));
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    DataType elements = argument instanceof ArrayType array ? array.elementType() : argument;
    return argument instanceof ArrayType || argument instanceof NullType
        ? element.accept(elements).map(DataTypes::createArrayType)
        : Optional.empty();
  }

  @Override
  public Converter converter(DataType sql) {
    DataType elementType = ((ArrayType) sql).elementType();
    Converter elements = element.converter(elementType);
    Function<@Nullable Object[], Object> collect =
        Containers.sequenceFactory(UserCode.load(className));
    return new Converter(
        array -> collect.apply(toJvm((ArrayData) array, elementType, elements)),
        collection -> toSql(itemsOf(collection, sql), elements));
  }

  static @Nullable Object[] toJvm(ArrayData array, DataType elementType, Converter elements) {
    @Nullable Object[] items = new Object[array.numElements()];
    for (int index = 0; index < items.length; index++) {
      items[index] = elements.toJvm(array.isNullAt(index) ? null : array.get(index, elementType));
    }
    return items;
  }

  static ArrayData toSql(Iterator<?> items, Converter elements) {
    List<@Nullable Object> values = new ArrayList<>();
    items.forEachRemaining(item -> values.add(elements.toSql(item)));
    return new GenericArrayData(values.toArray());
  }

  private static Iterator<?> itemsOf(Object collection, DataType sql) {
    if (collection instanceof Iterable<?> items) {
      return items.iterator();
    }
    if (collection instanceof scala.collection.Iterable<?> items) {
      return CollectionConverters.asJava(items.iterator());
    }
    if (collection.getClass().isArray()) {
      return IntStream.range(0, Array.getLength(collection))
          .mapToObj(index -> Array.get(collection, index))
          .iterator();
    }
    throw Converter.misfit(collection, sql);
  }
}
