package dev.weir.engine.commands;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Result;
import dev.weir.engine.core.Step;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;

/** {@code !runScript}. The interpreter has run the text by now, and this names its result. */
public final class RunScriptCommand extends PlainCommand {
  public RunScriptCommand() {
    super("runScript", "TEXT [named TABLE]", "Runs a text as a script, and gives its result.");
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    if (arguments.isEmpty()) {
      return Optional.empty();
    }
    if (!arguments.get(0).text().isEmpty()) {
      throw new ScriptException(
          caller.statement().position(), "the name !runScript cannot come from a variable");
    }
    if (arguments.size() == 1) {
      return Optional.of(Step.of(workspace -> caller.previousResult().map(Result::rows)));
    }
    Step step =
        Step.of(workspace ->
                caller
                    .previousResult()
                    .map(Result::rows)
                    .or(() -> Optional.of(workspace.spark().emptyDataFrame())))
            .rehearsedBy(workspace -> Optional.of(LastCommand.rehearsedResult(caller).rows()));
    return LastCommand.tableNamed(arguments.subList(1, arguments.size()))
        .map(table -> step.named(Optional.of(table)));
  }
}
