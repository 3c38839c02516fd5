package dev.weir.engine.runtime;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.functions.TableFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * One overload of a table function, bound to the SQL types of a call's arguments. Its result is the
 * type of a row.
 */
public record TableMethod(BoundMethod bound) implements Serializable {
  /** Flink's name for the one column of a function that collects no rows, but plain values. */
  private static final String ONLY_COLUMN = "EXPR$0";

  public StructType columns() {
    DataType collected = bound.resultType().asNullable();
    return collected instanceof StructType row ? row : new StructType().add(ONLY_COLUMN, collected);
  }

  public Instance open() {
    return new Instance(bound);
  }

  @Override
  public String toString() {
    return bound.toString();
  }

  /** The function for one task. */
  public static final class Instance {
    private final UserCode code;
    private final BoundMethod.Instance method;
    private final TableFunction<@Nullable Object> function;
    private List<InternalRow> collected = new ArrayList<>();

    @SuppressWarnings("unchecked")
    private Instance(BoundMethod bound) {
      boolean collectsRows = bound.resultType() instanceof StructType;
      code = bound.code();
      method = bound.open();
      function = (TableFunction<@Nullable Object>) requireNonNull(method.receiver());
      function.setCollector(
          new EachCollected(value -> {
            Object converted = method.result().toSql(value);
            if (!collectsRows) {
              collected.add(new GenericInternalRow(new @Nullable Object[] {converted}));
            } else if (converted != null) {
              collected.add((InternalRow) converted);
            }
          }));
    }

    public List<InternalRow> rowsFor(InternalRow arguments) {
      collected = new ArrayList<>();
      method.call(arguments);
      return collected;
    }

    public List<InternalRow> lastRows() {
      collected = new ArrayList<>();
      try {
        function.finish();
      } catch (Exception thrown) {
        throw code.failure(thrown);
      }
      return collected;
    }
  }
}
