package dev.weir.engine.commands;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.NotRehearsedException;
import dev.weir.engine.core.Result;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** {@code !lastCommand}. */
public final class LastCommand extends PlainCommand {
  public LastCommand() {
    super("lastCommand", "named TABLE", "Names the result of the statement before it.");
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    return tableNamed(arguments)
        .map(table -> onPrevious(caller, (workspace, result) -> Optional.of(result.rows())))
        .map(step -> step.named(tableNamed(arguments)));
  }

  /** Reads the arguments {@code named TABLE}. */
  static Optional<Rendered> tableNamed(List<Rendered> arguments) {
    return arguments.size() == 2
            && arguments.get(0).text().equalsIgnoreCase("named")
            && !arguments.get(1).text().isBlank()
        ? Optional.of(arguments.get(1))
        : Optional.empty();
  }

  /** Returns a step that needs the previous statement's result, which a dry run may not have. */
  static Step onPrevious(
      Caller caller, BiFunction<Workspace, Result, Optional<Dataset<Row>>> work) {
    Supplier<RuntimeException> none =
        () ->
            new ScriptException(
                caller.statement().position(), "the statement before this one has no result");
    return Step.of(workspace -> work.apply(workspace, caller.previousResult().orElseThrow(none)))
        .rehearsedBy(workspace -> work.apply(workspace, rehearsedResult(caller)));
  }

  static Result rehearsedResult(Caller caller) {
    return caller
        .previousResult()
        .orElseThrow(() -> new NotRehearsedException("a dry run has no result before it"));
  }
}
