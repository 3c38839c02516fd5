package dev.weir.engine.tables;

import com.google.common.base.Splitter;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.RelationalGroupedDataset;
import org.apache.spark.sql.Row;

/** A column for each value of another, with aggregates in the cells. */
public final class Pivot implements Transform {
  private static final Option<List<String>> LEFT =
      Tables.namesOption("columnLeft", "The columns whose values make the rows.");
  private static final Option<Rendered> HEADER =
      Option.text("columnHeader", "The column whose values make the new columns.");
  private static final Option<Rendered> FIELDS =
      Option.text("columnHeaderFields", "Those values, with commas between them; all by default.");
  private static final Option<Rendered> AGGREGATES =
      Option.text("sunFunc", "The aggregates for the cells, as in a select.");

  @Override
  public String name() {
    return "Pivot";
  }

  @Override
  public String description() {
    return "A pivot table.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(LEFT, HEADER, FIELDS, AGGREGATES);
  }

  @Override
  public Step run(Invocation invocation, Rendered name) {
    List<String> left = invocation.required(LEFT);
    invocation.required(HEADER);
    Rendered aggregates = invocation.required(AGGREGATES);
    Rendered select =
        new Rendered.Builder(aggregates.position())
            .computed("select ", aggregates.position())
            .part(aggregates, 0, aggregates.text().length())
            .build();
    invocation.caller().checkSql(select);
    List<Object> values =
        List.copyOf(
            Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToList(invocation.options().find(FIELDS).map(Rendered::text).orElse("")));
    return Step.of(workspace -> {
      Dataset<Row> table = Tables.whole(workspace, name);
      List<Column> cells = workspace.parse(select).selected();
      RelationalGroupedDataset rows =
          table.groupBy(Tables.columns(table, left, invocation.placeOf(LEFT)));
      Column header = invocation.column(table, HEADER, "");
      return Optional.of(
          (values.isEmpty() ? rows.pivot(header) : rows.pivot(header, values))
              .agg(cells.get(0), cells.stream().skip(1).toArray(Column[]::new)));
    });
  }
}
