package dev.weir.engine.commands;

import dev.weir.engine.catalyst.lift.Verdict;
import dev.weir.engine.catalyst.nodes.Datasets;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** {@code !explain}. */
public final class ExplainCommand extends PlainCommand {
  public ExplainCommand() {
    super(
        "explain",
        "TABLE",
        "The plan that computes a table, one operator to a row, and which of its functions are lifted.");
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    if (arguments.size() != 1) {
      return Optional.empty();
    }
    return Optional.of(
        Step.of(
            workspace -> Optional.of(plan(workspace.table(arguments.get(0)), workspace, caller))));
  }

  static Dataset<Row> plan(Dataset<Row> table, Workspace workspace, Caller caller) {
    String plan = caller.masked(Datasets.explain(table));
    Stream<String> functions =
        Verdict.allOf(table).stream().map(verdict -> caller.masked(describe(verdict, workspace)));
    return workspace.textTable(
        List.of("plan"), Stream.concat(plan.lines(), functions).map(List::of).toList());
  }

  private static String describe(Verdict verdict, Workspace workspace) {
    String function = "function '%s' is ".formatted(verdict.code().function());
    if (verdict.isLifted()) {
      return function + "lifted";
    }
    String place =
        workspace
            .findSource(verdict.code())
            .map(source ->
                "line %d: ".formatted(source.positionOfLine(Math.max(1, verdict.line())).line()))
            .orElseGet(
                () -> "line %d of %s: ".formatted(verdict.line(), verdict.code().classPrefix()));
    return function + "not lifted: " + (verdict.line() > 0 ? place : "") + verdict.reason();
  }
}
