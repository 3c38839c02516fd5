package dev.weir.engine.streams;

import dev.weir.engine.catalyst.stream.StreamSources;
import dev.weir.engine.core.DataSource;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** {@code load replay}: a batch table as a stream, for trying and testing stream logic. */
public final class ReplaySource implements DataSource {
  private static final Option<Integer> ROWS_PER_BATCH =
      Option.count("rowsPerBatch", "How many rows each batch gets; 1 by default.", 1);

  @Override
  public String name() {
    return "replay";
  }

  @Override
  public String description() {
    return "The table that the path names, in its row order, as a stream that ends.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(ROWS_PER_BATCH);
  }

  @Override
  public Step load(Invocation invocation) {
    return Step.of(workspace -> {
      Dataset<Row> table = workspace.table(invocation.path());
      if (table.isStreaming()) {
        throw new ScriptException(
            invocation.path().position(),
            "the table '" + invocation.path() + "' is a stream already");
      }
      return Optional.of(
          StreamSources.replay(table, invocation.options().find(ROWS_PER_BATCH).orElse(1)));
    });
  }
}
