package dev.weir.engine.runtime.types;

import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.UserCode;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A last parameter that takes all remaining arguments. They travel as a struct, so each keeps its
 * type.
 *
 * @param exactly the types that a hint gives them, one by one; none if any number will do
 */
public record VarArgs(SequenceType array, List<ValueType> exactly) implements ValueType {
  public ValueType element(int index) {
    return exactly.isEmpty() ? array.element() : exactly.get(index);
  }

  public boolean takes(int count) {
    return count >= 0 && (exactly.isEmpty() || count == exactly.size());
  }

  @Override
  public Optional<DataType> sqlType() {
    return array.element().sqlType();
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    if (!(argument instanceof StructType struct) || !takes(struct.length())) {
      return Optional.empty();
    }
    List<DataType> accepted =
        IntStream.range(0, struct.length())
            .boxed()
            .flatMap(index -> element(index).accept(struct.fields()[index].dataType()).stream())
            .toList();
    return accepted.size() == struct.length()
        ? Optional.of(Rows.structOf(accepted))
        : Optional.empty();
  }

  @Override
  public Converter converter(DataType sql) {
    List<DataType> types = Rows.typesOf((StructType) sql);
    Arguments values =
        new Arguments(IntStream.range(0, types.size()).mapToObj(this::element).toList(), types);
    Function<@Nullable Object[], Object> collect =
        Containers.sequenceFactory(UserCode.load(array.className()));
    return new Converter(row -> collect.apply(values.readAll((InternalRow) row, 0)), never -> null);
  }
}
