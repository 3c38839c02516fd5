package dev.weir.engine.transforms;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.nanvl;
import static org.apache.spark.sql.functions.when;

import com.google.common.collect.Iterables;
import com.google.common.math.DoubleMath;
import com.google.common.primitives.Doubles;
import dev.weir.engine.catalyst.calls.Columns;
import dev.weir.engine.core.ClassNames;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Numbers;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.functions.BuiltIns;
import dev.weir.engine.runtime.types.Linalg;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import org.apache.spark.ml.evaluation.BinaryClassificationEvaluator;
import org.apache.spark.mllib.evaluation.BinaryClassificationMetrics;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** {@code run ... as PredictionEva}: how well a column of scores finds one label. */
public final class PredictionEva implements Transform {

  private static final Option<Rendered> LABEL =
      Option.text("labelCol", "The label; label by default.");
  private static final Option<Rendered> SCORE =
      Option.text("probCol", "The score, or a vector of probabilities; prob by default.");
  private static final Option<Rendered> POSITIVE =
      Option.text("labelValue", "The label that counts as positive; 1 by default.");
  private static final Option<Double> THRESHOLD =
      Numbers.option("threshold", "The least score that predicts it; 0.5 by default.");

  @Override
  public String name() {
    return "PredictionEva";
  }

  @Override
  public String description() {
    return "Precision, recall and F1 at a threshold, and the areas under the ROC and PR curves.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(LABEL, SCORE, POSITIVE, THRESHOLD);
  }

  @Override
  public Step run(Invocation invocation, Rendered table) {
    return Step.of(workspace ->
            result(workspace, measure(scored(workspace, invocation, table), invocation, table)))
        .rehearsedBy(workspace -> {
          scored(workspace, invocation, table);
          return result(workspace, List.of());
        });
  }

  private static Optional<Dataset<Row>> result(Workspace workspace, List<Row> rows) {
    return Optional.of(
        workspace
            .spark()
            .createDataFrame(rows, StructType.fromDDL("metrics string, value double")));
  }

  private static String positive(Invocation invocation) {
    return invocation.options().find(POSITIVE).map(Rendered::text).orElse("1").strip();
  }

  private static Dataset<Row> scored(Workspace workspace, Invocation invocation, Rendered name) {
    Dataset<Row> table = Tables.whole(workspace, name);
    Column label = invocation.column(table, LABEL, "label");
    Column score = invocation.column(table, SCORE, "prob");
    Column wanted = lit(positive(invocation));
    Column number = wanted.try_cast("double");
    Column isPositive =
        when(
            label.isNotNull(),
            coalesce(
                label.try_cast("double").equalTo(number), label.cast("string").equalTo(wanted)));
    StructField field = table.select(score).schema().fields()[0];
    if (Linalg.isVector(field.dataType())) {
      Column elements = Columns.call(table, "vec_array", BuiltIns.named("vec_array"), score);
      score = functions.get(elements, lit(elementOf(field, invocation)));
    }
    return table.select(
        nanvl(score.cast("double"), lit(null)).as("score"),
        isPositive.cast("double").as("positive"));
  }

  private static int elementOf(StructField vector, Invocation invocation) {
    String wanted = positive(invocation);
    Double number = Doubles.tryParse(wanted);
    Optional<List<String>> labels = ClassNames.in(vector);
    int element =
        labels
            .map(all ->
                Iterables.indexOf(
                    all,
                    label ->
                        wanted.equals(label)
                            || (number != null && number.equals(Doubles.tryParse(label)))))
            .orElse(
                number != null && DoubleMath.isMathematicalInteger(number)
                    ? number.intValue()
                    : -1);
    if (element < 0) {
      throw new ScriptException(
          invocation.placeOf(POSITIVE),
          "the vector '%s' has no element for the label '%s'".formatted(vector.name(), wanted),
          labels
              .map(all -> "labelValue names one of " + String.join(", ", all))
              .orElse("let probCol name that label's probability alone"));
    }
    return element;
  }

  private static List<Row> measure(Dataset<Row> scored, Invocation invocation, Rendered name) {
    double threshold = invocation.options().find(THRESHOLD).orElse(0.5);
    Column positive = col("positive").equalTo(1);
    Column predicted = col("score").geq(threshold);
    Row counts =
        scored
            .select(
                count(lit(1)),
                count(col("score").plus(col("positive"))),
                count_if(positive),
                count_if(predicted),
                count_if(positive.and(predicted)))
            .head();
    long rows = counts.getLong(0);
    double positives = counts.getLong(2);
    if (rows == 0 || counts.getLong(1) < rows || positives == 0 || positives == rows) {
      throw new ScriptException(
          name.position(),
          rows == 0
              ? "the table '%s' has no rows".formatted(name)
              : counts.getLong(1) < rows
                  ? "the label or the score is missing in %d of the %d rows of '%s'"
                      .formatted(rows - counts.getLong(1), rows, name)
                  : "%s row of '%s' has the label '%s', which labelValue names"
                      .formatted(positives == 0 ? "no" : "every", name, positive(invocation)));
    }
    double alarms = counts.getLong(3);
    double hits = counts.getLong(4);
    // No bins, so that the curves are exact.
    BinaryClassificationMetrics curves =
        new BinaryClassificationEvaluator()
            .setRawPredictionCol("score")
            .setLabelCol("positive")
            .setNumBins(0)
            .getMetrics(scored);
    try {
      return List.of(
          RowFactory.create("threshold", threshold),
          RowFactory.create("precision", alarms == 0 ? 0 : hits / alarms),
          RowFactory.create("recall", hits / positives),
          RowFactory.create("f1", 2 * hits / (alarms + positives)),
          RowFactory.create("auc", curves.areaUnderROC()),
          RowFactory.create("prc", curves.areaUnderPR()));
    } finally {
      curves.unpersist();
    }
  }
}
