package dev.weir.engine.commands;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Step;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;

/** {@code !emptyTable}. */
public final class EmptyTableCommand extends PlainCommand {
  public EmptyTableCommand() {
    super("emptyTable", "", "A result with no columns and no rows.");
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    return arguments.isEmpty()
        ? Optional.of(Step.of(workspace -> Optional.of(workspace.spark().emptyDataFrame())))
        : Optional.empty();
  }
}
