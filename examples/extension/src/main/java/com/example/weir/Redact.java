package com.example.weir;

import static org.apache.spark.sql.functions.udf;

import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** The operator of {@code run orders as Redact.`` where inputCol="card" as safe}. */
public final class Redact implements Transform {
  private static final Option<Rendered> COLUMN = Option.text("inputCol", "The column to hide.");

  @Override
  public String name() {
    return "Redact";
  }

  @Override
  public String description() {
    return "Hides all digits of a column but those among its last four characters.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(COLUMN);
  }

  @Override
  public Step run(Invocation invocation, Rendered tableName) {
    Rendered wanted = invocation.required(COLUMN);
    return Step.of(workspace -> {
      Dataset<Row> table = workspace.table(tableName);
      String name = Tables.field(table, wanted.text(), wanted.position()).name();
      Column hidden =
          udf((UDF1<String, String>) Redact::hide, DataTypes.StringType)
              .apply(Tables.column(name).cast("string"));
      return Optional.of(table.withColumn(name, hidden));
    });
  }

  private static String hide(String text) {
    return text == null ? null : text.replaceAll("(?s)\\d(?=.{4})", "*");
  }
}
