package dev.weir.engine.profiling;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.row_number;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.weir.engine.core.Cells;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.types.StructField;

/** The most frequent values of each column. */
public final class DescriptiveMetrics implements Transform {
  private static final List<String> COLUMNS = List.of("columnName", "descriptiveMetrics");
  private static final Option<Integer> SIZE =
      Option.count("metricSize", "How many values of each column; 100 by default.", 1);

  @Override
  public String name() {
    return "DescriptiveMetrics";
  }

  @Override
  public String description() {
    return "The most frequent values of each column with their counts, as JSON.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(SIZE);
  }

  @Override
  public Step run(Invocation invocation, Rendered name) {
    int size = invocation.options().find(SIZE).orElse(100);
    return Step.of(workspace ->
            Optional.of(
                workspace.textTable(COLUMNS, frequent(Tables.whole(workspace, name), size))))
        .rehearsedBy(workspace -> {
          Tables.whole(workspace, name);
          return Optional.of(workspace.textTable(COLUMNS, List.of()));
        });
  }

  private static List<List<String>> frequent(Dataset<Row> table, int size) {
    StructField[] fields = table.schema().fields();
    List<ArrayNode> lists =
        Stream.of(fields).map(field -> JsonNodeFactory.instance.arrayNode()).toList();
    Values.counted(Values.of(table))
        .select(
            col(Cells.POSITION),
            row_number()
                .over(
                    Window.partitionBy(Cells.POSITION)
                        .orderBy(
                            col("count").desc(),
                            col(Values.NUMBER),
                            col(Values.EXACT),
                            col(Values.TEXT)))
                .as("rank"),
            Values.whole(),
            col("count"))
        .where(col("rank").leq(size))
        .collectAsList()
        .stream()
        .sorted(Comparator.comparingInt(row -> row.getInt(1)))
        .forEach(row ->
            lists
                .get(row.getInt(0))
                .addObject()
                .put(
                    Values.shown(row.getStruct(2), fields[row.getInt(0)].dataType()),
                    row.getLong(3)));
    return IntStream.range(0, fields.length)
        .mapToObj(index -> List.of(fields[index].name(), lists.get(index).toString()))
        .toList();
  }
}
