package dev.weir.engine.delta;

import com.google.common.base.Splitter;
import dev.weir.engine.catalyst.SqlSession;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Command;
import dev.weir.engine.core.Lake;
import dev.weir.engine.core.NotRehearsedException;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.text.Rendered;
import io.delta.tables.DeltaTable;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** {@code !delta}. */
public final class DeltaCommand implements Command {
  private static final String NUMBER = "\\d{1,9}";

  @Override
  public String name() {
    return "delta";
  }

  @Override
  public String usage() {
    return "show tables | history TABLE | info TABLE | compact TABLE VERSION FILES [background] | restore TABLE VERSION | vacuum TABLE | help";
  }

  @Override
  public String description() {
    return "Lists the lake's tables, and describes or tidies a Delta table.";
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    List<String> words =
        arguments.stream().map(word -> word.text().toLowerCase(Locale.ROOT)).toList();
    if (words.equals(List.of("help"))) {
      return Optional.of(
          Step.ofRows(
              List.of("value"),
              Splitter.on(" | ")
                  .splitToStream(usage())
                  .map(form -> List.of("!delta " + form + ";"))
                  .toList()));
    }
    if (words.equals(List.of("show", "tables"))) {
      String lake =
          new Lake(caller.setting(Lake.SETTING), caller.locations())
              .root(arguments.get(0).position());
      return Optional.of(
          Step.of(workspace ->
              Optional.of(
                  workspace.textTable(
                      List.of("database", "table"), DeltaFolder.tablesIn(workspace, lake)))));
    }
    if (words.size() < 2) {
      return Optional.empty();
    }
    DeltaFolder table = DeltaFolder.of(arguments.get(1), caller, words.get(1).startsWith("/"));
    String form =
        words.get(0)
            + words.stream()
                .skip(2)
                .map(word -> word.matches(NUMBER) ? " N" : " " + word)
                .collect(Collectors.joining());
    return Optional.ofNullable(
        switch (form) {
          case "history" -> table.reading(on(table, workspace -> table.open(workspace).history()));
          case "info" -> table.reading(on(table, workspace -> table.open(workspace).detail()));
          case "compact N N", "compact N N background" ->
              changing(
                  table, workspace -> compact(workspace, table, Integer.parseInt(words.get(3))));
          case "restore N" ->
              changing(table, workspace -> restore(workspace, table, Long.parseLong(words.get(2))));
          case "vacuum" -> changing(table, workspace -> table.open(workspace).vacuum());
          default -> null;
        });
  }

  private static Step on(DeltaFolder table, IOFunction<Workspace, Dataset<Row>> work) {
    Step.Action action =
        workspace -> Optional.of(work.apply(workspace)).filter(rows -> !rows.schema().isEmpty());
    return Step.of(action)
        .rehearsedBy(workspace -> {
          if (workspace.findRehearsedSave(table.path()).isPresent()) {
            throw new NotRehearsedException("a dry run makes no versions of a Delta table");
          }
          return action.run(workspace);
        });
  }

  private static Step changing(DeltaFolder table, IOFunction<Workspace, Dataset<Row>> work) {
    return table.writing(on(table, work).rehearsedBy(workspace -> Optional.empty()));
  }

  /** Delta packs files up to a size, so the wanted number is turned into one. */
  private static Dataset<Row> compact(Workspace workspace, DeltaFolder folder, int files)
      throws IOException {
    long bytes = folder.open(workspace).detail().head().<Long>getAs("sizeInBytes");
    try (SqlSession own = workspace.sql().copy()) {
      String size = Long.toString(bytes / Math.max(files, 1) + 1);
      own.spark().conf().set("spark.databricks.delta.optimize.minFileSize", size);
      own.spark().conf().set("spark.databricks.delta.optimize.maxFileSize", size);
      Dataset<Row> report =
          folder
              .find(workspace, own.spark())
              .orElseThrow()
              .optimize()
              .executeCompaction()
              .selectExpr("metrics.numFilesRemoved", "metrics.numFilesAdded");
      return workspace.spark().createDataFrame(report.collectAsList(), report.schema());
    }
  }

  /** Unlike Delta's other commands, this one leaves Spark's caches as they are. */
  private static Dataset<Row> restore(Workspace workspace, DeltaFolder folder, long version)
      throws IOException {
    DeltaTable table = folder.open(workspace);
    Dataset<Row> report = table.restoreToVersion(version);
    workspace.sql().uncacheReadersOf(table.toDF());
    return report;
  }
}
