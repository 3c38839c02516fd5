package dev.weir.engine.profiling;

import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** A row of statistics for each column of a table. */
public final class DataSummary implements Transform {
  private static final Option<Metric> METRIC =
      Option.choice(
          "metric",
          "",
          Stream.of(Metric.values())
              .collect(Collectors.toMap(metric -> metric.title, metric -> metric)));
  private static final Option<Set<Metric>> METRICS =
      new Option<>(
          "metrics",
          "The metrics, with commas between them; all but the two quartiles by default.",
          METRIC.values(),
          false,
          DataSummary::metrics);
  private static final Option<Integer> DECIMALS =
      Option.count("roundAt", "The decimals of each number but the ratios; 2 by default.", 0);
  private static final Option<Boolean> APPROXIMATE =
      Option.flag("approxSwitch", "Has no effect: no metric is estimated.");

  @Override
  public String name() {
    return "DataSummary";
  }

  @Override
  public String description() {
    return "Statistics for each column, in at most two passes over the table.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(METRICS, DECIMALS, APPROXIMATE);
  }

  private static Set<Metric> metrics(Rendered list) {
    Set<Metric> chosen = EnumSet.noneOf(Metric.class);
    Pattern.compile("[^,\\s]+")
        .matcher(list.text())
        .results()
        .forEach(name -> chosen.add(METRIC.parser().apply(list.part(name.start(), name.end()))));
    return chosen.isEmpty() ? Metric.usual() : chosen;
  }

  @Override
  public Step run(Invocation invocation, Rendered name) {
    Set<Metric> metrics = invocation.options().find(METRICS).orElseGet(Metric::usual);
    int decimals = invocation.options().find(DECIMALS).orElse(2);
    return Step.of(
            workspace -> {
              List<Row> rows = new ArrayList<>();
              for (Profile column :
                  Profile.of(
                      Tables.whole(workspace, name),
                      metrics.stream().anyMatch(Metric::needsRanks))) {
                List<Object> row = new ArrayList<>(List.of(column.field().name(), rows.size() + 1));
                metrics.forEach(metric -> row.add(metric.of(column, decimals).orElse("")));
                rows.add(RowFactory.create(row.toArray()));
              }
              return result(workspace, metrics, rows);
            })
        .rehearsedBy(workspace -> {
          Tables.whole(workspace, name);
          return result(workspace, metrics, List.of());
        });
  }

  private static Optional<Dataset<Row>> result(
      Workspace workspace, Set<Metric> metrics, List<Row> rows) {
    StructType columns = StructType.fromDDL("columnName string, ordinalPosition int");
    for (Metric metric : metrics) {
      columns = columns.add(metric.title, DataTypes.StringType);
    }
    return Optional.of(workspace.spark().createDataFrame(rows, columns));
  }
}
