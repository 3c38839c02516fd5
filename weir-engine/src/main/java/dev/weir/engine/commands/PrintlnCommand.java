package dev.weir.engine.commands;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Step;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;

/** {@code !println}. */
public final class PrintlnCommand extends PlainCommand {
  public PrintlnCommand() {
    super("println", "TEXT", "Writes a note for whoever runs the script.");
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    return Optional.of(
        Step.of(workspace -> {
          caller.notice(arguments.stream().map(Rendered::text).collect(joining(" ")));
          return Optional.empty();
        }));
  }
}
