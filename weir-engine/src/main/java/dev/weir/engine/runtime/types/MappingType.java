package dev.weir.engine.runtime.types;

import dev.weir.engine.runtime.ConversionException;
import dev.weir.engine.runtime.UserCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** A Java or Scala map. */
public record MappingType(String className, ValueType key, ValueType value) implements ValueType {
  @Override
  public Optional<DataType> sqlType() {
    return key.sqlType()
        .flatMap(keys ->
            value
                .sqlType()
                .map(values -> DataTypes.createMapType(keys, values, value.isNullable())));
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    if (argument instanceof NullType) {
      return accept(DataTypes.createMapType(argument, argument));
    }
    return argument instanceof MapType map
        ? key.accept(map.keyType())
            .flatMap(keys ->
                value.accept(map.valueType()).map(values -> DataTypes.createMapType(keys, values)))
        : Optional.empty();
  }

  @Override
  public Converter converter(DataType sql) {
    MapType type = (MapType) sql;
    Converter keys = key.converter(type.keyType());
    Converter values = value.converter(type.valueType());
    BiFunction<@Nullable Object[], @Nullable Object[], Object> collect =
        Containers.mapFactory(UserCode.load(className));
    return new Converter(
        map ->
            collect.apply(
                SequenceType.toJvm(((MapData) map).keyArray(), type.keyType(), keys),
                SequenceType.toJvm(((MapData) map).valueArray(), type.valueType(), values)),
        map -> toSql(entriesOf(map, sql), keys, values));
  }

  private static MapData toSql(Map<?, ?> map, Converter keys, Converter values) {
    List<@Nullable Object> sqlKeys = new ArrayList<>();
    List<@Nullable Object> sqlValues = new ArrayList<>();
    map.forEach((key, value) -> {
      sqlKeys.add(keys.toSql(key));
      sqlValues.add(values.toSql(value));
    });
    if (sqlKeys.contains(null)) {
      throw new ConversionException("a map in SQL cannot have a null key");
    }
    return new ArrayBasedMapData(
        new GenericArrayData(sqlKeys.toArray()), new GenericArrayData(sqlValues.toArray()));
  }

  private static Map<?, ?> entriesOf(Object map, DataType sql) {
    if (map instanceof Map<?, ?> entries) {
      return entries;
    }
    if (map instanceof scala.collection.Map<?, ?> entries) {
      return CollectionConverters.asJava(entries);
    }
    throw Converter.misfit(map, sql);
  }
}
