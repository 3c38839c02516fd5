package dev.weir.engine.transforms;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.models.store.Draft;
import dev.weir.engine.models.store.ModelFolder;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;

/** {@code train ... as ConfusionMatrix}: counts each pair of actual and predicted label. */
public final class ConfusionMatrix implements Transform {
  private static final int MOST_LABELS = 1000;
  private static final Option<Rendered> ACTUAL = Option.text("actualCol", "The true label.");
  private static final Option<Rendered> PREDICTED =
      Option.text("predictCol", "The predicted label.");

  @Override
  public String name() {
    return "ConfusionMatrix";
  }

  @Override
  public String description() {
    return "Writes the counts of actual and predicted labels to PATH/data, and their rates to PATH/detail.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(ACTUAL, PREDICTED);
  }

  @Override
  public Step run(Invocation invocation, Rendered table) {
    Stream.of(ACTUAL, PREDICTED).forEach(invocation::required);
    return ModelFolder.writing(
        invocation,
        workspace -> {
          Counts counts = tally(pairs(workspace, invocation, table), table);
          try (Draft draft = new ModelFolder(workspace, invocation).draft(false)) {
            Path folder = draft.part(name()).folder();
            write(counts.matrix(workspace), new Path(folder, "data"));
            write(counts.detail(workspace), new Path(folder, "detail"));
            draft.publish();
          }
          return Optional.of(workspace.spark().emptyDataFrame());
        },
        workspace -> {
          pairs(workspace, invocation, table);
          return Optional.of(workspace.spark().emptyDataFrame());
        });
  }

  private static void write(Dataset<Row> table, Path folder) {
    table.coalesce(1).write().parquet(folder.toString());
  }

  /** One array gives both labels one type, so that 1 and 1.0 are the same label. */
  private static Dataset<Row> pairs(Workspace workspace, Invocation invocation, Rendered name) {
    Dataset<Row> table = Tables.whole(workspace, name);
    Column[] labels = {
      invocation.column(table, ACTUAL, ""), invocation.column(table, PREDICTED, "")
    };
    boolean numeric =
        Stream.of(table.select(labels).schema().fields())
            .anyMatch(field -> field.dataType() instanceof NumericType);
    boolean text =
        Stream.of(table.select(labels).schema().fields())
            .anyMatch(field -> field.dataType() instanceof StringType);
    Column both =
        array(
            Stream.of(labels)
                .map(label -> numeric && text ? label.try_cast("double") : label)
                .toArray(Column[]::new));
    return table.select(both.getItem(0).as("actual"), both.getItem(1).as("predicted"));
  }

  @SuppressWarnings("unchecked")
  private static Counts tally(Dataset<Row> pairs, Rendered name) {
    Map<Comparable<Object>, String> labels = new TreeMap<>();
    Table<String, String, Long> counts = HashBasedTable.create();
    for (Row row :
        pairs
            .groupBy("actual", "predicted")
            .count()
            .select(col("*"), col("actual").cast("string"), col("predicted").cast("string"))
            .takeAsList(MOST_LABELS * MOST_LABELS + 1)) {
      if (row.anyNull()) {
        throw new ScriptException(
            name.position(),
            "the %s label is null, or text where the other is a number, in some rows of '%s'"
                .formatted(row.isNullAt(0) ? "actual" : "predicted", name),
            "leave nulls out with 'where'; for a label of text, predict gives predictedLabel");
      }
      labels.put((Comparable<Object>) row.get(0), row.getString(3));
      labels.put((Comparable<Object>) row.get(1), row.getString(4));
      counts.put(row.getString(3), row.getString(4), row.getLong(2));
    }
    if (labels.isEmpty() || labels.size() > MOST_LABELS) {
      throw new ScriptException(
          name.position(),
          "the table '%s' has %s"
              .formatted(
                  name, labels.isEmpty() ? "no rows" : "more than " + MOST_LABELS + " labels"));
    }
    return new Counts(List.copyOf(labels.values()), counts);
  }

  private record Counts(List<String> labels, Table<String, String, Long> byActualAndPredicted) {
    private long of(String actual, String predicted) {
      return Objects.requireNonNullElse(byActualAndPredicted.get(actual, predicted), 0L);
    }

    Dataset<Row> matrix(Workspace workspace) {
      return workspace.textTable(
          Stream.concat(Stream.of("act\\prt"), labels.stream()).toList(),
          labels.stream()
              .map(actual ->
                  Stream.concat(
                          Stream.of(actual),
                          labels.stream().map(predicted -> Long.toString(of(actual, predicted))))
                      .toList())
              .toList());
    }

    /** The first column's name is spelt as Byzer spells it. */
    Dataset<Row> detail(Workspace workspace) {
      long all = total(byActualAndPredicted.values());
      List<List<String>> rows = new ArrayList<>();
      for (String label : labels) {
        long hits = of(label, label);
        long misses = total(byActualAndPredicted.row(label).values()) - hits;
        long alarms = total(byActualAndPredicted.column(label).values()) - hits;
        long others = all - hits - misses - alarms;
        Collections.addAll(
            rows,
            List.of(label, "TP", Long.toString(hits), "true positives"),
            List.of(label, "TN", Long.toString(others), "true negatives"),
            List.of(label, "FP", Long.toString(alarms), "false positives"),
            List.of(label, "FN", Long.toString(misses), "false negatives"),
            List.of(label, "TPR", share(hits, misses), "true positive rate, or recall"),
            List.of(label, "SPC", share(others, alarms), "specificity"),
            List.of(label, "PPV", share(hits, alarms), "positive predictive value, or precision"),
            List.of(label, "NPV", share(others, misses), "negative predictive value"),
            List.of(label, "FPR", share(alarms, others), "false positive rate"),
            List.of(label, "FDR", share(alarms, hits), "false discovery rate"),
            List.of(label, "FNR", share(misses, hits), "false negative rate"),
            List.of(label, "ACC", share(hits + others, alarms + misses), "accuracy"));
      }
      return workspace.textTable(List.of("lable", "name", "value", "desc"), rows);
    }

    private static long total(Collection<Long> counts) {
      return counts.stream().mapToLong(Long::longValue).sum();
    }

    private static String share(long part, long rest) {
      return Double.toString((double) part / (part + rest));
    }
  }
}
