package dev.weir.engine.transforms;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.map_keys;

import dev.weir.engine.catalyst.calls.Columns;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.catalyst.models.RawColumns;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Tables;
import dev.weir.engine.runtime.transforms.KeySlots;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;

/** {@code train ... as VecMapInPlace}: replaces a map by a sparse vector. */
public final class VecMap extends Transformer<KeySlots> {
  private static final int MOST_KEYS = 1_000_000;
  private static final Option<Rendered> INPUT =
      Option.text("inputCol", "The column that maps text to numbers.");

  public VecMap() {
    super("VecMapInPlace", "Replaces a map by a vector with a slot for each key.", KeySlots.class);
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(INPUT);
  }

  private static StructField mapField(Dataset<Row> table, String name, Position place) {
    StructField field = Tables.field(table, name, place);
    if (!(field.dataType() instanceof MapType map && RawColumns.takes(map.valueType()))) {
      throw new ScriptException(
          place,
          "the column '%s' is %s, not a map of text to numbers"
              .formatted(field.name(), field.dataType().simpleString()));
    }
    return field;
  }

  @Override
  Learner<KeySlots> learner(Invocation invocation, Rendered name) {
    Rendered input = invocation.required(INPUT);
    return table -> {
      StructField field = mapField(table, input.text(), input.position());
      return () -> {
        List<String> keys =
            table
                .select(explode(map_keys(Tables.column(field.name()))).as("key"))
                .select(col("key").cast("string"))
                .distinct()
                .limit(MOST_KEYS + 1)
                .as(Encoders.STRING())
                .collectAsList();
        if (keys.isEmpty() || keys.size() > MOST_KEYS) {
          throw new ScriptException(
              input.position(),
              "the maps in '%s' have %s keys"
                  .formatted(input, keys.isEmpty() ? "no" : "more than " + MOST_KEYS));
        }
        Map<String, Integer> slots = new LinkedHashMap<>();
        keys.stream().sorted().forEach(key -> slots.put(key, slots.size()));
        return new KeySlots(List.of(field.name()), slots);
      };
    };
  }

  @Override
  Dataset<Row> change(
      Dataset<Row> table, KeySlots what, FunctionDefinition function, Position place) {
    String column = mapField(table, what.columns().get(0), place).name();
    return table.withColumn(column, Columns.call(table, name(), function, Tables.column(column)));
  }
}
