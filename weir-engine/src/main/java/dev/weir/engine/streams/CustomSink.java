package dev.weir.engine.streams;

import dev.weir.engine.catalyst.stream.StreamRun;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.NestedScript;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.StorageLevel;

/** {@code save ... as custom}: runs a batch script on each batch. */
public final class CustomSink extends BatchSink {
  private static final Option<Rendered> TABLE =
      Option.text("sourceTable", "The name that the code knows each batch by.");
  private static final Option<Rendered> CODE =
      Option.code("code", "The script to run for each batch.");

  @Override
  public String name() {
    return "custom";
  }

  @Override
  public String description() {
    return "Runs a script for each batch, which it sees as a table.";
  }

  @Override
  public OptionSet options() {
    return StreamOptions.ALL.and(TABLE, CODE);
  }

  @Override
  public Step save(Invocation invocation, Saving saving) {
    invocation.required(TABLE);
    script(invocation).check();
    return super.save(invocation, saving);
  }

  @Override
  protected StreamRun.BatchWriter open(
      Workspace workspace, Invocation invocation, Dataset<Row> columns) {
    NestedScript script = script(invocation);
    // Whatever the session defines later does not change a running stream.
    Workspace atSave = workspace.scratchCopy();
    workspace.closeLater(atSave);
    return (rows, stream, batch) -> {
      // The script may read its table many times or never, and the batch must be computed once.
      JavaRDD<Row> kept = rows.javaRDD().persist(StorageLevel.MEMORY_AND_DISK());
      try (Workspace own = atSave.scratchCopy()) {
        kept.count();
        define(own, invocation, own.spark().createDataFrame(kept, rows.schema()));
        script.run(own);
        if (!own.streams().jobs().isEmpty()) {
          throw new ScriptException(
              invocation.required(CODE).position(),
              "this code ends with its batch, so it cannot leave a stream running");
        }
      } finally {
        kept.unpersist(false);
      }
    };
  }

  @Override
  protected void rehearse(Workspace workspace, Invocation invocation, Dataset<Row> columns)
      throws IOException {
    try (Workspace own = workspace.scratchCopy()) {
      define(own, invocation, columns);
      script(invocation).dryRun(own);
    }
  }

  private static void define(Workspace own, Invocation invocation, Dataset<Row> batch) {
    own.sql().defineTable(invocation.required(TABLE).text(), batch);
  }

  private static NestedScript script(Invocation invocation) {
    return invocation.caller().nest(invocation.required(CODE));
  }
}
