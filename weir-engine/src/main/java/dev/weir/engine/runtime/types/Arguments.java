package dev.weir.engine.runtime.types;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Converts the arguments of one call, whose SQL types the planner has settled. */
public final class Arguments {
  private final DataType[] sqlTypes;
  private final Converter[] converters;
  private final boolean[] nullable;

  public Arguments(List<ValueType> parameters, List<DataType> sqlTypes) {
    this.sqlTypes = sqlTypes.toArray(DataType[]::new);
    this.converters = new Converter[parameters.size()];
    this.nullable = new boolean[parameters.size()];
    for (int index = 0; index < converters.length; index++) {
      converters[index] = parameters.get(index).converter(sqlTypes.get(index));
      nullable[index] = parameters.get(index).isNullable();
    }
  }

  public Converter converter(int index) {
    return converters[index];
  }

  /** Tells whether a null meets a primitive parameter, so that the call is left out. */
  public boolean skips(InternalRow row, int first) {
    for (int index = 0; index < nullable.length; index++) {
      if (!nullable[index] && row.isNullAt(first + index)) {
        return true;
      }
    }
    return false;
  }

  public @Nullable Object read(InternalRow row, int first, int index) {
    return converters[index].toJvm(
        row.isNullAt(first + index) ? null : row.get(first + index, sqlTypes[index]));
  }

  public @Nullable Object[] readAll(InternalRow row, int first) {
    @Nullable Object[] values = new Object[converters.length];
    Arrays.setAll(values, index -> read(row, first, index));
    return values;
  }
}
