package dev.weir.engine.tables;

import dev.weir.engine.catalyst.calls.SparkCalls;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** Numbers a table's rows. */
public final class UniqueIdentifier implements Transform {
  private static final Option<Boolean> REPLACES =
      Option.choice(
          "source",
          "A new first column (new, the default), or in the place of one (replace).",
          Map.of("new", false, "replace", true));
  private static final Option<Rendered> COLUMN =
      Option.text("columnName", "Its name; Unique_ID by default.");

  @Override
  public String name() {
    return "UniqueIdentifier";
  }

  @Override
  public String description() {
    return "Numbers the rows 1, 2, 3 in their order.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(REPLACES, COLUMN);
  }

  @Override
  public Step run(Invocation invocation, Rendered name) {
    String column = invocation.options().find(COLUMN).map(Rendered::text).orElse("Unique_ID");
    Position place = invocation.placeOf(COLUMN);
    return Step.of(workspace -> {
      Dataset<Row> table = Tables.whole(workspace, name);
      Column number = SparkCalls.rowIndex().plus(1);
      if (invocation.options().find(REPLACES).orElse(false)) {
        return Optional.of(table.withColumn(Tables.field(table, column, place).name(), number));
      }
      Tables.adding(table, column, number, place);
      return Optional.of(table.select(number.as(column), functions.col("*")));
    });
  }
}
