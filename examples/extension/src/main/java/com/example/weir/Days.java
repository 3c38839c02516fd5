package com.example.weir;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.date_add;
import static org.apache.spark.sql.functions.lit;

import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.apache.spark.sql.Column;

/** The format of {@code load days.`2025-03-01` where count="7" as week}. */
public final class Days implements DataSource {
  private static final Option<Integer> COUNT = Option.count("count", "How many days.", 1);

  @Override
  public String name() {
    return "days";
  }

  @Override
  public String description() {
    return "One row for each day, from the date in the path.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(COUNT);
  }

  /** What fails outside the step is found by {@code weir check}, before anything runs. */
  @Override
  public Step load(Invocation invocation) {
    LocalDate first = date(invocation.path());
    int count = invocation.required(COUNT);
    return Step.of(workspace -> {
      Column day = date_add(lit(first), col("id").cast("int"));
      return Optional.of(workspace.spark().range(count).select(day.as("day")));
    });
  }

  private static LocalDate date(Rendered path) {
    try {
      return LocalDate.parse(path.text());
    } catch (DateTimeParseException malformed) {
      throw new ScriptException(path.position(), "expected a date such as 2025-03-01");
    }
  }
}
