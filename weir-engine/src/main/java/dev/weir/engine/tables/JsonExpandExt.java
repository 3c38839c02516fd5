package dev.weir.engine.tables;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.json_object_keys;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;

import dev.weir.engine.catalyst.calls.Columns;
import dev.weir.engine.catalyst.calls.ParseJson;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Numbers;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.engine.runtime.json.JsonColumn;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Turns a column of JSON objects into a column for each key. */
public final class JsonExpandExt implements Transform {
  private static final int MOST_KEYS = 10_000;

  private static final Option<Rendered> INPUT =
      Option.text("inputCol", "The column of JSON objects.");
  private static final Option<Boolean> STRUCT =
      Option.flag(
          "structColumn",
          "Whether to give one typed struct, in place of a text column for each key.");
  private static final Option<Double> SAMPLE =
      Numbers.option(
          "samplingRatio", "Has no effect: every row is read, so that no key is missed.");

  @Override
  public String name() {
    return "JsonExpandExt";
  }

  @Override
  public String description() {
    return "Replaces a column of JSON objects by a column for each of their keys.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(INPUT, STRUCT, SAMPLE);
  }

  @Override
  public Step run(Invocation invocation, Rendered name) {
    Rendered input = invocation.required(INPUT);
    return Step.of(workspace -> {
      Dataset<Row> table = Tables.whole(workspace, name);
      String column = Tables.field(table, input.text(), input.position()).name();
      Column text = Tables.column(column).cast("string");
      Column json = when(text.rlike("^\\s*+(null\\s*)?$").equalTo(false), text);
      Dataset<Row> objects = table.select(json.as("json")).where(col("json").isNotNull());
      StructType keys = keys(objects, input);
      Column others = col("*");
      if (invocation.options().find(STRUCT).orElse(false)) {
        StructType type =
            JsonColumn.inferSchema(
                objects.as(Encoders.STRING()), workspace.sql().timeZone().getId());
        return Optional.of(
            table
                .select(others, Columns.call(table, column, ParseJson.into(type), json).as(column))
                .drop(table.col(Tables.quoted(column))));
      }
      String parsed = column + " as a struct";
      return Optional.of(
          table
              .select(others, Columns.call(table, column, ParseJson.into(keys), json).as(parsed))
              .drop(column)
              .select(others, col(Tables.quoted(parsed) + ".*"))
              .drop(parsed));
    });
  }

  /** Returns a text field for each key. A row that is no object shows as a null key. */
  private static StructType keys(Dataset<Row> objects, Rendered column) {
    Column keys = json_object_keys(col("json"));
    List<Row> found =
        objects
            .select(keys.as("keys"), col("json"))
            .select(
                explode(
                        when(col("keys").isNull(), array(lit(null).cast("string")))
                            .otherwise(col("keys")))
                    .as("key"),
                when(col("keys").isNull(), col("json")).as("broken"))
            .select(col("key"), col("broken").substr(1, 100).as("broken"))
            .distinct()
            .orderBy("key", "broken")
            .takeAsList(MOST_KEYS + 1);
    if (!found.isEmpty() && found.get(0).isNullAt(0)) {
      throw new ScriptException(
          column.position(),
          "Corrupted JSON in column %s; this is not an object: %s"
              .formatted(column, found.get(0).getString(1)));
    }
    if (found.size() > MOST_KEYS) {
      throw new ScriptException(
          column.position(),
          "these objects have more keys than the limit of %,d".formatted(MOST_KEYS),
          "from_json(%s, 'map<string,string>') reads them as a map".formatted(column));
    }
    return DataTypes.createStructType(
        found.stream()
            .map(row -> DataTypes.createStructField(row.getString(0), DataTypes.StringType, true))
            .toList());
  }
}
