package dev.weir.engine.models;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.lit;

import dev.weir.engine.catalyst.calls.Columns;
import dev.weir.engine.catalyst.models.RawColumns;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Judges a table of labels and predictions, by the metrics that training records. */
public abstract class Evaluator implements Transform {
  private static final Option<Rendered> LABEL =
      Option.text("labelCol", "The true value; label by default.");
  private static final Option<Rendered> PREDICTION =
      Option.text("predictionCol", "The predicted value; prediction by default.");

  private final Task task;
  private final String name;

  /** {@code run ... as ClassificationEvaluator}. */
  public static final class Classes extends Evaluator {
    public Classes() {
      super(Task.CLASSIFICATION, "ClassificationEvaluator");
    }
  }

  /** {@code run ... as RegressionEvaluator}. */
  public static final class Numbers extends Evaluator {
    public Numbers() {
      super(Task.REGRESSION, "RegressionEvaluator");
    }
  }

  private Evaluator(Task task, String name) {
    this.task = task;
    this.name = name;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String description() {
    return "How good a table's predictions are: "
        + String.join(", ", task.metrics().subList(0, 4))
        + ".";
  }

  @Override
  public final OptionSet options() {
    return OptionSet.of(LABEL, PREDICTION);
  }

  @Override
  public final Step run(Invocation invocation, Rendered table) {
    return Step.of(
            workspace -> {
              Dataset<Row> scored = scored(Tables.whole(workspace, table), invocation);
              refuseMissing(scored, table);
              List<Row> rows = new ArrayList<>();
              Evaluation.ofPredictions(task, scored)
                  .forEach(
                      value -> rows.add(RowFactory.create(task.metrics().get(rows.size()), value)));
              return result(workspace, rows);
            })
        .rehearsedBy(workspace -> {
          scored(Tables.whole(workspace, table), invocation);
          return result(workspace, List.of());
        });
  }

  private Dataset<Row> scored(Dataset<Row> table, Invocation invocation) {
    Dataset<Row> pairs =
        table
            .select(
                invocation.column(table, LABEL, "label"),
                invocation.column(table, PREDICTION, "prediction"))
            .toDF("label", "prediction");
    boolean hasText =
        Stream.of(pairs.schema().fields())
            .anyMatch(field -> field.dataType() instanceof StringType);
    if (task == Task.CLASSIFICATION
        && hasText
        && !pairs.schema().fields()[0].dataType().equals(pairs.schema().fields()[1].dataType())) {
      throw new ScriptException(
          invocation.placeOf(PREDICTION),
          "one of the label and the prediction is text, and the other is not",
          "let predictionCol name the predicted label, or cast one of them");
    }
    UnaryOperator<Column> number =
        value ->
            task == Task.CLASSIFICATION && hasText ? classOf(pairs, value) : value.cast("double");
    return pairs.select(
        number.apply(col("label")).as("label"), number.apply(col("prediction")).as("prediction"));
  }

  /** MLlib counts classes by number. */
  private static Column classOf(Dataset<Row> pairs, Column text) {
    List<@Nullable String> classes =
        pairs
            .selectExpr("explode(array(label, prediction))")
            .distinct()
            .as(Encoders.STRING())
            .collectAsList();
    return functions
        .when(
            text.isNotNull(),
            Columns.call(
                pairs,
                "class",
                RawColumns.numbering(
                    classes.stream()
                        .sorted(Comparator.nullsLast(Comparator.naturalOrder()))
                        .toList()),
                text))
        .cast("double");
  }

  private static void refuseMissing(Dataset<Row> scored, Rendered table) {
    Column both = col("label").plus(col("prediction"));
    Row counts = scored.select(count(lit(1)), count_if(both.isNull().or(both.isNaN()))).head();
    if (counts.getLong(0) == 0 || counts.getLong(1) > 0) {
      throw new ScriptException(
          table.position(),
          counts.getLong(0) == 0
              ? "the table '%s' has no rows".formatted(table)
              : "the label or the prediction is missing in %d of the %d rows of '%s'"
                  .formatted(counts.getLong(1), counts.getLong(0), table));
    }
  }

  private static Optional<Dataset<Row>> result(Workspace workspace, List<Row> rows) {
    return Optional.of(
        workspace.spark().createDataFrame(rows, StructType.fromDDL("name string, value double")));
  }
}
