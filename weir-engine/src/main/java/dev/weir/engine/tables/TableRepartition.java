package dev.weir.engine.tables;

import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Gives the same rows in another number of partitions. */
public final class TableRepartition implements Transform {
  private enum Type {
    HASH,
    RANGE
  }

  public static final Option<Integer> COUNT =
      Option.count("partitionNum", "The number of partitions.", 1);
  private static final Option<Type> TYPE =
      Option.choice("partitionType", "How rows are dealt out; hash by default.", Type.class);
  private static final Option<List<String>> COLUMNS =
      Tables.namesOption("partitionCols", "The columns whose equal values share a partition.");
  private static final Option<Boolean> SHUFFLE =
      Option.flag("shuffle", "With false, partitions are only joined, and no row is sent.");

  @Override
  public String name() {
    return "TableRepartition";
  }

  @Override
  public String description() {
    return "The same rows in another number of partitions, and so of files when they are saved.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(COUNT, TYPE, COLUMNS, SHUFFLE);
  }

  @Override
  public Step run(Invocation invocation, Rendered name) {
    Options options = invocation.options();
    int count = invocation.required(COUNT);
    boolean byRange = options.find(TYPE).orElse(Type.HASH) == Type.RANGE;
    List<String> columns =
        byRange ? invocation.required(COLUMNS) : options.find(COLUMNS).orElse(List.of());
    Position place = invocation.path().position();
    if (!options.find(SHUFFLE).orElse(true)) {
      if (!columns.isEmpty()) {
        throw new ScriptException(place, "partitionCols needs a shuffle; drop shuffle=\"false\"");
      }
      return Step.of(workspace -> Optional.of(workspace.table(name).coalesce(count)));
    }
    if (columns.isEmpty()) {
      return evenly(name, count);
    }
    return Step.of(workspace -> {
      Dataset<Row> table = workspace.table(name);
      Column[] keys = Tables.columns(table, columns, place);
      return Optional.of(
          byRange ? table.repartitionByRange(count, keys) : table.repartition(count, keys));
    });
  }

  public static Step evenly(Rendered name, int count) {
    return Step.of(workspace -> Optional.of(workspace.table(name).repartition(count)));
  }
}
