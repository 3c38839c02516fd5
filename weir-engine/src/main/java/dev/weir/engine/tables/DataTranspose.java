package dev.weir.engine.tables;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.sum;

import dev.weir.engine.catalyst.coercion.Widening;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;

/** Turns rows into columns, or columns into rows. */
public final class DataTranspose implements Transform {
  private static final Option<Boolean> PIVOTS =
      Option.choice(
          "method",
          "Rows become columns (pivot), or columns rows (unpivot).",
          Map.of("pivot", true, "unpivot", false));
  private static final Option<List<String>> INDEX =
      Tables.namesOption("indexCols", "The columns that stay as they are.");
  private static final Option<Rendered> INPUT =
      Option.text("inputCol", "To pivot: the column whose values become columns.");
  private static final Option<Rendered> VALUE =
      Option.text(
          "aggCol", "The column of the cells' values. Numbers that share a cell are added.");
  private static final Option<List<String>> UNPIVOTED =
      Tables.namesOption("unPivotCols", "To unpivot: the columns that become rows.");
  private static final Option<Rendered> MERGED =
      Option.text("mergedCol", "To unpivot: the new column for their names.");

  @Override
  public String name() {
    return "DataTranspose";
  }

  @Override
  public String description() {
    return "A long table made wide, or a wide one long.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(PIVOTS, INDEX, INPUT, VALUE, UNPIVOTED, MERGED);
  }

  @Override
  public Step run(Invocation invocation, Rendered name) {
    List<String> index = invocation.required(INDEX);
    Rendered value = invocation.required(VALUE);
    if (invocation.required(PIVOTS)) {
      invocation.required(INPUT);
      return Step.of(workspace -> Optional.of(pivot(Tables.whole(workspace, name), invocation)));
    }
    List<String> unpivoted = invocation.required(UNPIVOTED);
    Rendered merged = invocation.required(MERGED);
    return Step.of(workspace -> {
      Dataset<Row> table = workspace.table(name);
      Column[] kept = Tables.columns(table, index, invocation.placeOf(INDEX));
      Position place = invocation.placeOf(UNPIVOTED);
      DataType common =
          table
              .unpivot(new Column[0], Tables.columns(table, unpivoted, place), "name", "value")
              .schema()
              .apply("value")
              .dataType();
      Column[] values =
          unpivoted.stream()
              .map(column -> exactly(Tables.field(table, column, place), common))
              .toArray(Column[]::new);
      return Optional.of(table.unpivot(kept, values, merged.text(), value.text()));
    });
  }

  private static Dataset<Row> pivot(Dataset<Row> table, Invocation invocation) {
    Column[] index = Tables.columns(table, invocation.required(INDEX), invocation.placeOf(INDEX));
    Column header = invocation.column(table, INPUT, "");
    Column value = invocation.column(table, VALUE, "");
    if (table.select(value).schema().fields()[0].dataType() instanceof NumericType) {
      return table.groupBy(index).pivot(header).agg(sum(value));
    }
    List<Row> crowded =
        table
            .groupBy(ArrayUtils.add(index, header))
            .agg(count(value).gt(1).as("is crowded"))
            .where("`is crowded`")
            .drop("is crowded")
            .takeAsList(1);
    if (!crowded.isEmpty()) {
      throw new ScriptException(
          invocation.placeOf(VALUE),
          "several rows fall into the cell %s, and only numbers can be added"
              .formatted(crowded.get(0)),
          "cast the column to a number, or choose an aggregate with Pivot");
    }
    return table.groupBy(index).pivot(header).agg(max(value));
  }

  /** The type that numbers have in common need not hold each of them. */
  private static Column exactly(StructField field, DataType common) {
    Column value = Tables.column(field.name());
    if (!(field.dataType() instanceof NumericType)
        || Widening.holdsEveryValue(common, field.dataType())) {
      return value;
    }
    Column complaint =
        functions.concat(
            lit("the value "),
            value.cast("string"),
            lit(
                " of '%s' does not fit %s; cast the columns to one type first"
                    .formatted(field.name(), common.simpleString())));
    return functions
        .when(
            value.try_cast(common).try_cast(field.dataType()).eqNullSafe(value), value.cast(common))
        .otherwise(functions.raise_error(complaint))
        .as(field.name());
  }
}
