package dev.weir.engine.commands.assertions;

import dev.weir.engine.commands.PlainCommand;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** An assertion that gives the rows that break it or, with the suffix Throw, fails on them. */
public abstract class RowAssertion extends PlainCommand {
  private static final String THROW = "Throw";
  private static final String COLUMNS = "TABLE \"COLUMN,...\"";

  /** {@code !assertNotNull}. */
  public static final class NotNull extends RowAssertion {
    public NotNull() {
      super("assertNotNull", COLUMNS, "The rows with a null in any of the columns");
    }

    @Override
    Function<Workspace, Breach> rule(Rendered table, Rendered argument, Caller caller) {
      return onColumns(
          table,
          argument,
          (rows, names) ->
              new Breach(
                  table.text(),
                  "row",
                  "with a null in " + String.join(" or ", names),
                  rows.where(
                      names.stream()
                          .map(name -> Tables.column(name).isNull())
                          .reduce(Column::or)
                          .orElseThrow())));
    }
  }

  /** {@code !assertUniqueKey}. */
  public static final class UniqueKey extends RowAssertion {
    public UniqueKey() {
      super("assertUniqueKey", COLUMNS, "Those of the columns in which a value repeats");
    }

    @Override
    Function<Workspace, Breach> rule(Rendered table, Rendered argument, Caller caller) {
      return onColumns(
          table,
          argument,
          (rows, names) -> {
            Dataset<Row> repeated =
                names.stream()
                    .map(name -> repeatedValues(rows, name))
                    .reduce(Dataset::union)
                    .orElseThrow();
            return new Breach(
                table.text(),
                "value",
                "in more than one row",
                repeated.sort("column", "value"),
                repeated.select("column").distinct().sort("column").toDF("ConflictKey"));
          });
    }

    private static Dataset<Row> repeatedValues(Dataset<Row> rows, String name) {
      Column value = functions.col("value");
      return rows.select(Tables.column(name).as("value"))
          .where(value.isNotNull())
          .groupBy(value)
          .agg(functions.count("*").as("rows"))
          .where(functions.col("rows").gt(1))
          .select(
              functions.lit(name).as("column"),
              value.cast(DataTypes.StringType).as("value"),
              functions.col("rows"));
    }
  }

  /** {@code !assertUniqueKeys}. */
  public static final class UniqueKeys extends RowAssertion {
    public UniqueKeys() {
      super("assertUniqueKeys", COLUMNS, "The rows whose combination of the columns repeats");
    }

    @Override
    Function<Workspace, Breach> rule(Rendered table, Rendered argument, Caller caller) {
      return onColumns(
          table,
          argument,
          (rows, names) -> {
            Column[] key = names.stream().map(Tables::column).toArray(Column[]::new);
            String count = "count_" + UUID.randomUUID().toString().replace("-", "");
            return new Breach(
                table.text(),
                "row",
                "with a repeated (" + String.join(", ", names) + ")",
                rows.withColumn(count, functions.count("*").over(Window.partitionBy(key)))
                    .where(functions.col(count).gt(1))
                    .drop(count));
          });
    }
  }

  /** {@code !assertCondition}. */
  public static final class Holds extends RowAssertion {
    public Holds() {
      super("assertCondition", "TABLE CONDITION", "The rows for which the condition is not true");
    }

    @Override
    public boolean takesSql() {
      return true;
    }

    @Override
    Function<Workspace, Breach> rule(Rendered table, Rendered condition, Caller caller) {
      caller.checkSql(Breach.query(table, condition));
      return workspace -> Breach.ofCondition(workspace, table, condition);
    }
  }

  RowAssertion(String name, String usage, String gives) {
    super(name, usage, gives + "; !" + name + THROW + " fails if there are any.");
  }

  /** Checks what it can without Spark. */
  abstract Function<Workspace, Breach> rule(Rendered table, Rendered argument, Caller caller);

  @Override
  public final List<String> aliases() {
    return List.of(name() + THROW);
  }

  @Override
  public final Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    if (arguments.size() != 2) {
      return Optional.empty();
    }
    boolean endsScript = !caller.commandName().equalsIgnoreCase(name());
    Function<Workspace, Breach> rule = rule(arguments.get(0), arguments.get(1), caller);
    return Optional.of(
        Step.of(
                workspace -> {
                  Breach breach = rule.apply(workspace);
                  Optional<Diagnostic> failure = breach.find(caller.statement().position());
                  Verdicts.give(caller, failure, endsScript);
                  // An empty result need not be looked for again.
                  return Optional.of(
                      failure.isPresent() ? breach.result() : breach.result().limit(0));
                })
            .rehearsedBy(workspace -> Optional.of(rule.apply(workspace).result())));
  }

  private static Function<Workspace, Breach> onColumns(
      Rendered table, Rendered list, BiFunction<Dataset<Row>, List<String>, Breach> rule) {
    List<String> written = Tables.namesOption("columns", "").parser().apply(list);
    return workspace -> {
      Dataset<Row> rows = Tables.whole(workspace, table);
      return rule.apply(
          rows,
          written.stream().map(name -> Tables.field(rows, name, list.position()).name()).toList());
    };
  }
}
